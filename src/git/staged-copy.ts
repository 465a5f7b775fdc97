import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { statOf } from '../files/disk.js';
import type { Change } from '../files/tree.js';
import { parseChanges, RAW_DIFF } from './changes.js';
import { type IndexEntry, indexEntries } from './index-entries.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';
import { CommitTree } from './trees.js';
import { untrackedPaths } from './visible.js';

/** The working tree as a Git tree. */
export interface StagedCopy {
  tree: CommitTree;
  /** The differences that the tree does not hold: uncommitted work in a submodule, and files that were not read. */
  unstaged: Change[];
}

/** What came to light while the copy was made. */
interface StagingNotes {
  /** The paths that the index does not have, whether or not they were read. */
  untracked: string[];
  /** The paths of the edits that `skipHiddenEdits` left out. */
  hidden: string[];
}

export interface StagingOptions {
  /** Leave out an edit to a file that is marked "assume unchanged" or "skip worktree", as Git itself does. */
  skipHiddenEdits?: boolean;
}

/**
 * Makes the tree that `git add --all` would stage, with a copy of the index and a temporary object folder, so that
 * the repository is not written. A file for which `mayRead` is false stays as the index has it.
 */
export function withStagedCopy<T>(
  repo: Repository,
  mayRead: (path: string) => boolean,
  use: (copy: StagedCopy & StagingNotes) => Promise<T>,
  { skipHiddenEdits }: StagingOptions = {},
): Promise<T> {
  repo.requireWorkingTree();
  return repo.withTemporaryObjects(async (view, folder) => {
    const git = withIndexCopy(view, folder);
    const [{ edits, marked }, untracked] = await Promise.all([trackedEdits(git), untrackedPaths(git)]);
    const additions = untracked.map(asAddition);
    const changes = [...edits, ...additions];
    const isUnread = ({ path, after }: Change): boolean => after !== undefined && !mayRead(path);
    await stage(
      git,
      changes.filter((change) => !isUnread(change)),
    );
    const hidden = skipHiddenEdits ? await restore(git, marked) : [];

    const id = (await git.text(['write-tree', '--missing-ok'])).trim();
    const hasSubmodule = changes.some(({ after }) => after?.kind === 'submodule');
    const dirty = hasSubmodule ? (await diffFiles(git)).filter(({ after }) => after?.kind === 'submodule') : [];
    return use({
      tree: new CommitTree(view, id),
      unstaged: [...changes.filter(isUnread), ...dirty],
      untracked: additions.map(({ path }) => path),
      hidden,
    });
  });
}

function withIndexCopy({ git, location }: Repository, folder: string): Git {
  const index = join(folder, 'index');
  const stats = statOf(location.indexFile);
  if (stats) {
    copyFileSync(location.indexFile, index);
    // Git tells from the index's own time which files were edited so soon after it that it must read them.
    utimesSync(index, stats.atime, Math.floor(stats.mtimeMs / 1000));
  }
  return git.with({ GIT_INDEX_FILE: index }).configured([
    ['core.splitIndex', 'false'],
    ['core.ignoreStat', 'false'],
    ['core.safecrlf', 'false'],
    ['core.hooksPath', '/dev/null'],
    ['lfs.storage', join(folder, 'lfs')],
  ]);
}

/** An edit to a file that is marked "assume unchanged" or "skip worktree" is still an edit, so the marks go first. */
async function trackedEdits(git: Git): Promise<{ edits: Change[]; marked: IndexEntry[] }> {
  const marked = (await indexEntries(git)).filter(
    ({ path, mark }) => mark === 'assume-unchanged' || (mark && statOf(`${git.folder}/${path}`)),
  );
  await updateIndex(git, ['--no-assume-unchanged'], marked);
  await updateIndex(git, ['--no-skip-worktree'], marked);
  return { edits: await diffFiles(git), marked };
}

/** Puts these entries back in the index, and returns the paths of those that had been changed or removed. */
async function restore(git: Git, entries: readonly IndexEntry[]): Promise<string[]> {
  if (entries.length === 0) return [];
  const versions = new Map((await indexEntries(git)).map(({ path, version }) => [path, version]));
  const changed = entries.filter(({ path, version }) => versions.get(path) !== version);
  const input = changed.map(({ path, version }) => `${version}\t${path}\0`).join('');
  if (input) await git.run(['update-index', '-z', '--index-info'], { input });
  return changed.map(({ path }) => path);
}

async function diffFiles(git: Git): Promise<Change[]> {
  return parseChanges(await git.fields(['diff-files', ...RAW_DIFF]));
}

function asAddition(listed: string): Change {
  const path = listed.replace(/\/$/, '');
  return { path, before: undefined, after: { path, kind: path === listed ? 'file' : 'submodule', id: '' } };
}

async function stage(git: Git, changes: readonly Change[]): Promise<void> {
  const deleted = changes.filter(({ after }) => !after);
  const present = changes.filter(({ after }) => after);
  await updateIndex(git, ['--force-remove'], deleted);
  await updateIndex(git, ['--add', '--remove', '--replace'], present).catch((error: Error) => {
    const nested = /'?([^':]*)'? (?:does not have a commit checked out|is a directory)/.exec(error.message)?.[1];
    if (!nested) throw error;
    throw new GuardError(`${nested.trim()} is a repository with no commit. Commit in it, or ignore it.`);
  });
}

async function updateIndex(git: Git, options: readonly string[], files: readonly { path: string }[]): Promise<void> {
  if (files.length === 0) return;
  await git.run(['update-index', ...options, '-z', '--stdin'], {
    input: files.map(({ path }) => `${path}\0`).join(''),
  });
}
