import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../files/disk.js';
import type { IndexEntry } from './index-entries.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';

/** Gives `use` a view of the repository whose index and new objects are in a temporary folder, so that it may write. */
export function withIndexCopy<T>(repo: Repository, use: (git: Git, view: Repository) => Promise<T>): Promise<T> {
  repo.requireWorkingTree();
  return repo.withTemporaryObjects((view, folder) => {
    const index = join(folder, 'index');
    const stats = statOf(repo.location.indexFile);
    if (stats) {
      copyFileSync(repo.location.indexFile, index);
      // Git tells from the index's own time which files were edited so soon after it that it must read them.
      utimesSync(index, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    const git = view.git.with({ GIT_INDEX_FILE: index }).configured([
      ['core.splitIndex', 'false'],
      ['core.ignoreStat', 'false'],
      ['core.safecrlf', 'false'],
      ['core.hooksPath', '/dev/null'],
      ['lfs.storage', join(folder, 'lfs')],
    ]);
    return use(git, view);
  });
}

/**
 * Clears the marks "assume unchanged" and "skip worktree" in a copy of the index, since they hide edits from Git, and
 * returns the entries that had one. A file that a sparse checkout keeps off the disk is not edited, and keeps its mark.
 */
export async function clearMarks(git: Git, entries: readonly IndexEntry[]): Promise<IndexEntry[]> {
  const marked = entries.filter(({ mark }) => mark);
  if (marked.length === 0) return marked;
  const [isSparse] = await git.lines(['config', '--type=bool', '--default=false', 'core.sparseCheckout']);
  const cleared = marked.filter(
    ({ path, mark }) => isSparse !== 'true' || mark !== 'skip-worktree' || statOf(`${git.folder}/${path}`),
  );
  await updateIndex(git, ['--no-assume-unchanged'], cleared);
  await updateIndex(git, ['--no-skip-worktree'], cleared);
  return cleared;
}

export async function updateIndex(
  git: Git,
  options: readonly string[],
  files: readonly { path: string }[],
): Promise<void> {
  if (files.length === 0) return;
  await git.run(['update-index', ...options, '-z', '--stdin'], {
    input: files.map(({ path }) => `${path}\0`).join(''),
  });
}
