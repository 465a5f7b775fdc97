import { GuardError } from '../base/guard-error.js';
import { indexEntries } from '../git/index-entries.js';
import type { Repository } from '../git/repository.js';
import { findRoot } from './locate.js';

// What a sparse checkout keeps off the disk is still in Git. A new record or root must not take its place.

/** `path` is relative to `folder`, and is not on the disk. */
export async function requireNotSparse(repo: Repository, folder: string, path: string): Promise<void> {
  const [entry] = await indexEntries(repo.git.with({}, folder), [`:(literal)${path}`]);
  if (!entry?.mark) return;
  throw new GuardError(`Git has ${path}, but this checkout leaves it out. Add it with git sparse-checkout add.`);
}

export async function requireRootNotSparse(repo: Repository, cwd: string | undefined): Promise<void> {
  const top = repo.requireWorkingTree();
  if (!findRoot(cwd)) await requireNotSparse(repo, top, '.wep');
}
