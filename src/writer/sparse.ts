import { GuardError } from '../base/guard-error.js';
import { existingFolder, statOf } from '../files/disk.js';
import { pathBelow } from '../files/folders.js';
import { markedPaths } from '../git/index-entries.js';
import type { Repository } from '../git/repository.js';
import { nearestRootPrefix } from '../tasks/roots.js';

// What a sparse checkout keeps off the disk is still in Git. Another record or root must not be taken for it.

/** `path` is relative to `folder`, and is not on the disk. */
export async function requireNotSparse(repo: Repository, folder: string, path: string): Promise<void> {
  if ((await markedPaths(repo.git.with({}, folder), [path])).length > 0) throw leftOut(path);
}

export async function requireRootNotSparse(repo: Repository, cwd: string | undefined): Promise<void> {
  const top = repo.requireWorkingTree();
  const root = await nearestRootPrefix(repo, pathBelow(top, existingFolder(cwd ?? process.cwd())) ?? '');
  if (root !== undefined && !statOf(`${top}/${root}.wep`)) throw leftOut(`${root}.wep`);
}

function leftOut(path: string): GuardError {
  return new GuardError(`Git has ${path}, but this checkout leaves it out. Add it with git sparse-checkout add.`);
}
