import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { statOf } from '../files/disk.js';
import type { Change } from '../files/tree.js';
import { parseChanges, RAW_DIFF } from './changes.js';
import { type IndexEntry, indexEntries } from './index-entries.js';
import type { ListedEntry } from './listing.js';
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

/** The working tree as a list of what Git would commit. */
export interface StagedListing extends Pick<StagedCopy, 'unstaged'> {
  entries: ListedEntry[];
  /** The paths that the index does not have, whether or not they were read. */
  untracked: string[];
  /** The files that are marked "assume unchanged" or "skip worktree", and were edited. Git leaves such edits out. */
  hidden: string[];
}

/** A copy of the index in which the working tree is staged. */
interface StagedIndex extends Pick<StagedListing, 'unstaged' | 'untracked'> {
  view: Repository;
  git: Git;
  /** The entries as they were, if nothing had to be staged. */
  unchanged: IndexEntry[] | undefined;
  /** The entries whose marks were cleared, as they were. */
  marked: IndexEntry[];
}

type MayRead = (path: string) => boolean;

/**
 * Makes the tree that `git add --all` would stage if no file were marked, with a copy of the index and a temporary
 * object folder, so that the repository is not written. A file for which `mayRead` is false stays as the index has it.
 */
export function withStagedCopy<T>(
  repo: Repository,
  mayRead: MayRead,
  use: (copy: StagedCopy) => Promise<T>,
): Promise<T> {
  return withStagedIndex(repo, mayRead, async ({ view, git, unstaged }) => {
    const id = (await git.text(['write-tree', '--missing-ok'])).trim();
    return use({ tree: new CommitTree(view, id), unstaged });
  });
}

/** Lists what `git add --all` would stage, in Git's order, as carefully as `withStagedCopy` but with no tree made. */
export function listStagedCopy(repo: Repository, mayRead: MayRead): Promise<StagedListing> {
  return withStagedIndex(repo, mayRead, async ({ git, unchanged, marked, unstaged, untracked }) => {
    const hidden = unchanged ? [] : await restore(git, marked);
    // An entry from `git add -N` that was not read only holds a place, and an unmerged one has no single version.
    const placeholders = new Set(unstaged.filter(({ before }) => !before).map(({ path }) => path));
    const entries = (unchanged ?? (await indexEntries(git)))
      .filter(({ path }) => !placeholders.has(path))
      .map(({ path, id, version }) => ({ mode: version.slice(0, 6), id, path }));
    return { entries, unstaged, untracked, hidden };
  });
}

function withStagedIndex<T>(repo: Repository, mayRead: MayRead, use: (index: StagedIndex) => Promise<T>): Promise<T> {
  repo.requireWorkingTree();
  return repo.withTemporaryObjects(async (view, folder) => {
    const git = withIndexCopy(view, folder);
    const [{ entries, edits, marked }, untracked] = await Promise.all([trackedEdits(git), untrackedPaths(git)]);
    const additions = untracked.map(asAddition);
    const changes = [...edits, ...additions];
    const isUnread = ({ path, after }: Change): boolean => after !== undefined && !mayRead(path);
    const readable = changes.filter((change) => !isUnread(change));
    await stage(git, readable);

    const hasSubmodule = changes.some(({ after }) => after?.kind === 'submodule');
    const dirty = hasSubmodule ? (await diffFiles(git)).filter(({ after }) => after?.kind === 'submodule') : [];
    return use({
      view,
      git,
      unchanged: readable.length === 0 ? entries : undefined,
      marked,
      unstaged: [...changes.filter(isUnread), ...dirty],
      untracked: additions.map(({ path }) => path),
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
async function trackedEdits(git: Git): Promise<{ entries: IndexEntry[]; edits: Change[]; marked: IndexEntry[] }> {
  const [entries, edits] = await Promise.all([indexEntries(git), diffFiles(git)]);
  const marked = entries.filter(
    ({ path, mark }) => mark === 'assume-unchanged' || (mark && statOf(`${git.folder}/${path}`)),
  );
  if (marked.length === 0) return { entries, edits, marked };
  await updateIndex(git, ['--no-assume-unchanged'], marked);
  await updateIndex(git, ['--no-skip-worktree'], marked);
  return { entries, edits: await diffFiles(git), marked };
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
