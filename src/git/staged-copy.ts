import { GuardError } from '../base/guard-error.js';
import type { Change, Entry } from '../files/tree.js';
import { parseChanges, RAW_DIFF } from './changes.js';
import { clearMarks, updateIndex, withIndexCopy } from './index-copy.js';
import { type IndexEntry, indexEntries } from './index-entries.js';
import type { ListedEntry } from './listing.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';
import { dirtySubmodules } from './submodules.js';
import { CommitTree } from './trees.js';
import { untrackedPaths } from './visible.js';

/** The working tree as a Git tree. */
export interface StagedCopy {
  tree: CommitTree;
  /** The differences that the tree does not hold: uncommitted work in a submodule, and files that were not read. */
  unstaged: Change[];
}

/** The working tree as a list of what Git would commit. */
export interface StagedListing extends Pick<Staging, 'unread' | 'dirty' | 'untracked'> {
  entries: ListedEntry[];
  /** The files that are marked "assume unchanged" or "skip worktree", and were edited. Git leaves such edits out. */
  hidden: string[];
  /** The number of files that a sparse checkout keeps off the disk. */
  offDiskCount: number;
}

/** What came of staging the working tree. */
interface Staging {
  /** The index as it was. */
  before: IndexEntry[];
  hasStaged: boolean;
  /** The entries whose marks were cleared, as they were. */
  unmarked: IndexEntry[];
  /** The changes that were not staged, because the file may not be read. */
  unread: Change[];
  /** The submodules and nested repositories that have uncommitted work. */
  dirty: Entry[];
  /** The paths that the index did not have, whether or not they were read. */
  untracked: string[];
}

type MayRead = (path: string) => boolean;

/**
 * Makes the tree that `git add --all` would stage if no file were marked, without writing to the repository.
 * A file for which `mayRead` is false stays as the index has it.
 */
export function withStagedCopy<T>(
  repo: Repository,
  mayRead: MayRead,
  use: (copy: StagedCopy) => Promise<T>,
): Promise<T> {
  return withIndexCopy(repo, async (git, view) => {
    const { unread, dirty } = await stageAll(git, mayRead);
    const tree = new CommitTree(view, (await git.text(['write-tree', '--missing-ok'])).trim());
    const inSubmodules = dirty.map((entry) => ({ path: entry.path, before: entry, after: { ...entry, id: '' } }));
    return use({ tree, unstaged: [...unread, ...inSubmodules] });
  });
}

/** Lists what `git add --all` would stage, in Git's order, as carefully as `withStagedCopy` but with no tree made. */
export function listStagedCopy(repo: Repository, mayRead: MayRead): Promise<StagedListing> {
  return withIndexCopy(repo, async (git) => {
    // Only the IDs are needed, and compressing a large file takes longer than hashing it.
    const { before, hasStaged, unmarked, unread, dirty, untracked } = await stageAll(git, mayRead, ['--info-only']);
    const hidden = hasStaged ? await restore(git, unmarked) : [];
    // An entry from `git add -N` that was not read only holds a place, and an unmerged one has no single version.
    const placeholders = new Set(unread.filter((change) => !change.before).map(({ path }) => path));
    const entries = (hasStaged ? await indexEntries(git) : before)
      .filter(({ path }) => !placeholders.has(path))
      .map(({ path, id, version }) => ({ mode: version.slice(0, 6), id, path }));
    const offDiskCount = before.filter(({ mark }) => mark).length - unmarked.length;
    return { entries, hidden, offDiskCount, unread, dirty, untracked };
  });
}

/** Stages the working tree in a copy of the index. `options` are for `git update-index`. */
async function stageAll(git: Git, mayRead: MayRead, options: readonly string[] = []): Promise<Staging> {
  const [before, plainEdits, listed] = await Promise.all([indexEntries(git), diffFiles(git), untrackedPaths(git)]);
  const unmarked = await clearMarks(git, before);
  const additions = listed.map(asAddition);
  const changes = [...(unmarked.length > 0 ? await diffFiles(git) : plainEdits), ...additions];
  const isUnread = ({ path, after }: Change): boolean => after !== undefined && !mayRead(path);
  const readable = changes.filter((change) => !isUnread(change));
  await stage(git, readable, options);
  return {
    before,
    hasStaged: readable.length > 0,
    unmarked,
    unread: changes.filter(isUnread),
    dirty: await dirtySubmodules(git, [...before, ...readable.flatMap(({ after }) => after ?? [])]),
    untracked: additions.map(({ path }) => path),
  };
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

/** A submodule differs here only if it is at another commit. */
async function diffFiles(git: Git): Promise<Change[]> {
  return parseChanges(await git.fields(['diff-files', ...RAW_DIFF, '--ignore-submodules=dirty']));
}

function asAddition(listed: string): Change {
  const path = listed.replace(/\/$/, '');
  return { path, before: undefined, after: { path, kind: path === listed ? 'file' : 'submodule', id: '' } };
}

async function stage(git: Git, changes: readonly Change[], options: readonly string[]): Promise<void> {
  const deleted = changes.filter(({ after }) => !after);
  const present = changes.filter(({ after }) => after);
  await updateIndex(git, ['--force-remove'], deleted);
  await updateIndex(git, ['--add', '--remove', '--replace', ...options], present).catch((error: Error) => {
    const nested = /'?([^':]*)'? (?:does not have a commit checked out|is a directory)/.exec(error.message)?.[1];
    if (!nested) throw error;
    throw new GuardError(`${nested.trim()} is a repository with no commit. Commit in it, or ignore it.`);
  });
}
