import { resolve, sep } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { existingFolder } from '../files/disk.js';
import { unreadableOutput } from './errors.js';
import { isCommitId } from './ids.js';
import { Git } from './runner.js';

export interface Location {
  /** The working tree's root, or the repository itself if it is bare. */
  top: string;
  isBare: boolean;
  isShallow: boolean;
  objectFormat: 'sha1' | 'sha256';
  /** There is none before the first commit. */
  head?: string | undefined;
  gitFolder: string;
  /** All linked worktrees share this folder. */
  commonFolder: string;
  indexFile: string;
  objectFolders: readonly string[];
}

/** Finds the repository around `cwd`. Without one, it finds the repository that Git itself would use here. */
export async function discover(cwd: string | undefined): Promise<{ git: Git; location: Location }> {
  let git = Git.in(existingFolder(cwd ?? process.cwd()));
  if (cwd !== undefined && git.isBound && !(await isInBoundRepository(git))) git = git.elsewhere(git.folder);

  let location = await locate(git);
  if (git.environment.GIT_DIR && !git.environment.GIT_WORK_TREE) {
    // A linked worktree's hooks get GIT_DIR, and Git then takes whatever folder it is in for the top.
    const found = await tryLocate(git.elsewhere(git.folder));
    if (found?.gitFolder === location.gitFolder) location = { ...location, top: found.top };
  }
  const workTree = location.isBare ? undefined : location.top;
  git = git.with({ GIT_DIR: location.gitFolder, GIT_WORK_TREE: workTree }, location.top);
  // A sparse index holds whole folders as single entries, which a pathspec with a wildcard does not look into.
  return { git: git.configured([['index.sparse', 'false']]), location };
}

/** Whether Git's folder belongs to the repository that the environment names, as it does inside a hook. */
async function isInBoundRepository(git: Git): Promise<boolean> {
  const [own, bound] = await Promise.all([git.elsewhere(git.folder), Git.in(process.cwd())].map(tryLocate));
  if (!bound) return false;
  if (own) return own.gitFolder === bound.gitFolder;
  return !!git.environment.GIT_WORK_TREE && `${git.folder}${sep}`.startsWith(`${bound.top}${sep}`);
}

function tryLocate(git: Git): Promise<Location | undefined> {
  return locate(git).catch(() => undefined);
}

async function locate(git: Git): Promise<Location> {
  const questions = ['--show-object-format', '--is-shallow-repository', '--is-inside-work-tree', '--absolute-git-dir'];
  const paths = ['--git-common-dir', '--git-path', 'index', '--git-path', 'objects', '--show-cdup'];
  const head = ['--verify', '--quiet', 'HEAD^{commit}'];
  const answers = await git
    .lines(['rev-parse', ...questions, ...paths, ...head], { mayFail: true })
    .catch((error: Error) => {
      if (!error.message.includes('not a git repository')) throw error;
      throw new GuardError(`${git.folder} is not in a Git repository. Run the command inside one.`);
    });
  const headId = isCommitId(answers.at(-1) ?? '') ? answers.pop() : undefined;
  const [objectFormat, shallow, inside, gitFolder, common, index, objects, up = ''] = answers;
  const isKnownFormat = objectFormat === 'sha1' || objectFormat === 'sha256';
  if (!(isKnownFormat && gitFolder && common && index && objects) || answers.length > 8) throw unreadableOutput();
  return {
    top: resolve(git.folder, up),
    isBare: inside !== 'true',
    isShallow: shallow === 'true',
    objectFormat,
    head: headId,
    gitFolder: resolve(gitFolder),
    commonFolder: resolve(git.folder, common),
    indexFile: resolve(git.folder, index),
    objectFolders: [resolve(git.folder, objects)],
  };
}
