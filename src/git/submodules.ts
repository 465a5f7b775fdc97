import { namesIn, statOf } from '../files/disk.js';
import type { Entry } from '../files/tree.js';
import { clearMarks, withIndexCopy } from './index-copy.js';
import { indexEntries } from './index-entries.js';
import { withRepository } from './repository.js';

/**
 * Returns those of a working tree's entries that are submodules, and hold something other than their own commit.
 * Git's answer would follow each submodule's settings and marks, which can hide edits, new files and inner submodules.
 */
export async function dirtySubmodules(top: string, entries: readonly Entry[]): Promise<Entry[]> {
  const submodules = new Map(entries.filter(({ kind }) => kind === 'submodule').map((entry) => [entry.path, entry]));
  const dirty: Entry[] = [];
  for (const [path, entry] of submodules) if (await isDirty(`${top}/${path}`)) dirty.push(entry);
  return dirty;
}

async function isDirty(folder: string): Promise<boolean> {
  if (!statOf(folder)?.isDirectory()) return false;
  // Git does not look into a submodule that is not checked out.
  if (!statOf(`${folder}/.git`)) return namesIn(folder).length > 0;
  return withRepository(folder, (repo) =>
    withIndexCopy(repo, async (git) => {
      const entries = await indexEntries(git);
      await clearMarks(git, entries);
      const status = ['status', '--porcelain', '-z', '--untracked-files=normal', '--ignore-submodules=dirty'];
      return (await git.fields(status)).length > 0 || (await dirtySubmodules(folder, entries)).length > 0;
    }),
  );
}
