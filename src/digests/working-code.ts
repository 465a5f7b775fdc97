import type { ListedEntry } from '../git/listing.js';
import type { Repository } from '../git/repository.js';
import { listStagedCopy } from '../git/staged-copy.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { throwIfFound } from '../tasks/task.js';
import { codeDigest, isCode } from './code.js';

/** The code in the working tree, as `git add --all` would stage it. */
export interface WorkingCode {
  digest: string;
  entries: ListedEntry[];
  /** The paths that count as code, but that Git does not track yet. */
  untracked: string[];
  /** The paths at which the disk holds something other than what the digest counts. */
  mismatches: { path: string; cause: 'submodule' | 'blocked' | 'hidden' }[];
}

/** Computes the code digest of the working tree. It writes nothing to the repository, and reads no blocked file. */
export async function readWorkingCode(repo: Repository): Promise<WorkingCode> {
  const policies = policiesOnDisk(repo.requireWorkingTree());
  const mayRead = (path: string): boolean => {
    // A task's own files are not part of the digest, and are often all that changed.
    if (!isCode(path)) return false;
    const blocked = blockedByPolicy(policies, path);
    // Under a broken policy no file would be read, and the digest would miss every edit.
    if (blocked?.code !== 'blocked-path') throwIfFound(blocked);
    return !blocked;
  };
  const { entries, unstaged, hidden, untracked } = await listStagedCopy(repo, mayRead);
  const mismatches: WorkingCode['mismatches'] = [
    ...unstaged
      .filter(({ before, after }) => before || after?.kind === 'unmerged')
      .map(({ path }) => ({ path, cause: mayRead(path) ? ('submodule' as const) : ('blocked' as const) })),
    ...hidden.map((path) => ({ path, cause: 'hidden' as const })),
  ];
  return {
    digest: codeDigest(entries),
    entries,
    untracked: untracked.filter(mayRead),
    mismatches: mismatches.filter(({ path }) => isCode(path)),
  };
}
