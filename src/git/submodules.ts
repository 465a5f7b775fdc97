import { namesIn, statOf } from '../files/disk.js';
import type { Entry } from '../files/tree.js';
import { clearMarks, withIndexCopy } from './index-copy.js';
import { indexEntries } from './index-entries.js';
import { withRepository } from './repository.js';
import type { Git } from './runner.js';
import { isIgnored, untrackedPaths } from './visible.js';

/**
 * Returns those of a working tree's entries that are submodules, and hold something other than their own commit.
 * Git's answer would follow each submodule's settings and marks, which can hide edits, new files and inner submodules.
 */
export async function dirtySubmodules(git: Git, entries: readonly Entry[]): Promise<Entry[]> {
  const submodules = new Map(entries.filter(({ kind }) => kind === 'submodule').map((entry) => [entry.path, entry]));
  const dirty: Entry[] = [];
  for (const [path, entry] of submodules) if (await isDirty(git, path)) dirty.push(entry);
  return dirty;
}

async function isDirty(outer: Git, path: string): Promise<boolean> {
  const folder = `${outer.folder}/${path}`;
  if (!statOf(folder)?.isDirectory()) return false;
  if (!statOf(`${folder}/.git`)) {
    if (await isIgnored(outer, path)) return namesIn(folder).length > 0;
    // The submodule is not checked out. Git looks for stray files there only if its index does not name the folder.
    const withoutIndex = outer.with({ GIT_INDEX_FILE: `${folder}/.git/index` });
    return (await untrackedPaths(withoutIndex, [`:(literal)${path}`])).length > 0;
  }

  const git = outer.elsewhere(folder).with({ GIT_DIR: '.git' });
  const [entries, differs] = await Promise.all([indexEntries(git), hasChanges(git)]);
  if (differs || (await dirtySubmodules(git, entries)).length > 0) return true;
  if (!entries.some(({ mark }) => mark)) return false;
  return withRepository(folder, (repo) =>
    withIndexCopy(repo, async (copy) => (await clearMarks(copy, entries)).length > 0 && hasChanges(copy)),
  );
}

async function hasChanges(git: Git): Promise<boolean> {
  const options = ['--porcelain', '-z', '--untracked-files=normal', '--ignore-submodules=dirty'];
  return (await git.fields(['status', ...options])).length > 0;
}
