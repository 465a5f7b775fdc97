import { delimiter, join, resolve } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { existingFolder, namesIn, readBounded, statOf } from '../files/disk.js';
import type { TemporaryFolder } from '../files/temporary.js';
import { type Download, downloadBlobs, Objects } from './objects.js';
import { Git, unreadableOutput } from './runner.js';

const EMPTY_TREES: Record<string, string> = {
  sha1: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  sha256: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

export interface Location {
  /** The working tree's root, or the repository itself if it is bare. */
  top: string;
  isBare: boolean;
  isShallow: boolean;
  objectFormat: string;
  /** Absent before the first commit. */
  head?: string | undefined;
  gitFolder: string;
  /** Shared by all linked worktrees. */
  commonFolder: string;
  indexFile: string;
  objectFolders: readonly string[];
}

export function isCommitId(text: string): boolean {
  return /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

/** How Git and GitHub write "no commit". */
export function isZeroId(text: string): boolean {
  return /^0*$/.test(text);
}

export class Repository {
  readonly objects: Objects;

  constructor(
    readonly git: Git,
    readonly location: Location,
    private readonly download?: (git: Git) => Download,
  ) {
    this.objects = new Objects(git, download?.(git));
  }

  /** A bare repository that was just made in Git's folder. */
  static bare(git: Git, objectFormat: string, download: (git: Git) => Download): Repository {
    const top = git.folder;
    const folders = { top, gitFolder: top, commonFolder: top, objectFolders: [join(top, 'objects')] };
    const location = { ...folders, indexFile: join(top, 'index'), isBare: true, isShallow: true, objectFormat };
    return new Repository(git, location, download);
  }

  get emptyTree(): string {
    return EMPTY_TREES[this.location.objectFormat] as string;
  }

  /** The working tree's root, for commands that cannot do without one. */
  requireWorkingTree(): string {
    if (!this.location.isBare) return this.location.top;
    throw new GuardError('There is no working tree here. Run the command in a checkout, or name a commit.');
  }

  async findCommit(revision: string): Promise<string | undefined> {
    if (revision === 'HEAD') return this.location.head;
    const verify = async (name: string): Promise<string | undefined> =>
      (await this.git.lines(['rev-parse', '--verify', '--quiet', '--end-of-options', name], { mayFail: true }))[0];
    // A search such as `:/fix` would take the suffix for part of its text.
    const id = await verify(`${revision.startsWith(':') ? await verify(revision) : revision}^{commit}`);
    return id !== undefined && isCommitId(id) ? id : undefined;
  }

  async commit(revision: string): Promise<string> {
    const id = await this.findCommit(revision);
    if (id) return id;
    throw new GuardError(`${quoted(revision)} is not a commit in this repository. Check the name, or fetch it.`);
  }

  /** The parents that a commit made now would have. */
  async pendingParents(): Promise<string[]> {
    const mergeHead = readBounded(join(this.location.gitFolder, 'MERGE_HEAD'), 1 << 16);
    // `pre-merge-commit` runs before MERGE_HEAD is written, but Git names the other sides in the environment.
    const others =
      typeof mergeHead === 'string'
        ? Object.keys(process.env).map((name) => name.replace(/^GITHEAD_/, ''))
        : mergeHead.toString().split('\n');
    const found = await Promise.all(['HEAD', ...others.filter(isCommitId)].map((name) => this.findCommit(name)));
    return found.filter((id) => id !== undefined);
  }

  /** A view that finds the objects in another folder too. */
  alsoReading(objectFolder: string): Repository {
    return new Repository(borrowing(this.git, [objectFolder]), this.location, this.download);
  }

  /** A view that keeps whatever objects Git makes or downloads in a temporary folder. */
  async overlaid<T>(use: (view: Repository, folder: string) => Promise<T>): Promise<T> {
    return inTemporaryFolder(({ path }) => {
      const { objectFolders } = this.location;
      const git = borrowing(this.git, objectFolders).with({ GIT_OBJECT_DIRECTORY: path });
      const location = { ...this.location, objectFolders: [path, ...objectFolders] };
      return use(new Repository(git, location, this.download), path);
    });
  }
}

export async function inTemporaryFolder<T>(use: (folder: TemporaryFolder) => Promise<T>): Promise<T> {
  const folder = (await import('../files/temporary.js')).temporaryFolder();
  try {
    return await use(folder);
  } finally {
    folder.remove();
  }
}

export function borrowing(git: Git, objectFolders: readonly string[]): Git {
  const folders = [...objectFolders.map(quoted), git.environment.GIT_ALTERNATE_OBJECT_DIRECTORIES];
  return git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.filter(Boolean).join(delimiter) });
}

/** Opens the repository around a folder. Nothing in it is written, not even by a partial clone's downloads. */
export async function withRepository<T>(cwd: string | undefined, use: (repo: Repository) => Promise<T>): Promise<T> {
  const { git, location } = await discover(cwd ?? process.cwd());
  const packs = join(location.objectFolders[0] as string, 'pack');
  const isPartial = statOf(packs)?.isDirectory() && namesIn(packs).some((name) => name.endsWith('.promisor'));
  return isPartial ? new Repository(git, location, fromPromisor).overlaid(use) : use(new Repository(git, location));
}

export async function discover(start: string): Promise<{ git: Git; location: Location }> {
  let git = Git.in(existingFolder(start));
  let location = await locate(git);
  if (git.environment.GIT_DIR && !git.environment.GIT_WORK_TREE) {
    // A linked worktree's hooks get GIT_DIR, and Git then takes whatever folder it is in for the top.
    const found = await locate(git.elsewhere(git.folder)).catch(() => undefined);
    if (found?.gitFolder === location.gitFolder) location = { ...location, top: found.top };
  }
  const workTree = location.isBare ? undefined : location.top;
  git = git.with({ GIT_DIR: location.gitFolder, GIT_WORK_TREE: workTree }, location.top);
  // A sparse index holds whole folders as single entries, which a pathspec with a wildcard does not look into.
  return { git: git.configured([['index.sparse', 'false']]), location };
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
  const [objectFormat = '', shallow, inside, gitFolder, common, index, objects, up = ''] = answers;
  if (!(objectFormat in EMPTY_TREES && gitFolder && common && index && objects) || answers.length > 8) {
    throw unreadableOutput();
  }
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

function fromPromisor(git: Git): Download {
  return async (ids) => {
    const listing = [
      'rev-list',
      '--objects',
      '--no-object-names',
      '--missing=allow-any',
      '--ignore-missing',
      '--stdin',
    ];
    const present = new Set(await git.lines(listing, { input: ids }));
    const missing = ids.filter((id) => !present.has(id));
    if (missing.length === 0) return;
    const [setting = ''] = await git.lines(['config', '--get-regexp', '^remote\\..*\\.promisor$'], { mayFail: true });
    await downloadBlobs(git, /^remote\.(.*)\.promisor/.exec(setting)?.[1] ?? 'origin', missing);
  };
}
