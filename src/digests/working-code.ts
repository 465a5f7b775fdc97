import type { Change } from '../files/tree.js';
import { type ListedEntry, listTree } from '../git/listing.js';
import type { Repository } from '../git/repository.js';
import { withStagedCopy } from '../git/staged-copy.js';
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
export function readWorkingCode(repo: Repository): Promise<WorkingCode> {
  const policies = policiesOnDisk(repo.requireWorkingTree());
  const mayRead = (path: string): boolean => {
    const blocked = blockedByPolicy(policies, path);
    // Under a broken policy no file would be read, and the digest would miss every edit.
    if (blocked?.code !== 'blocked-path') throwIfFound(blocked);
    return !blocked;
  };
  const causeOf = ({ path }: Change): 'submodule' | 'blocked' => (mayRead(path) ? 'submodule' : 'blocked');

  return withStagedCopy(
    repo,
    mayRead,
    async ({ tree, unstaged, hidden, untracked }) => {
      const entries = await listTree(tree.repo, tree.id);
      const mismatches = [
        ...unstaged.filter(({ before }) => before).map((change) => ({ path: change.path, cause: causeOf(change) })),
        ...hidden.map((path) => ({ path, cause: 'hidden' as const })),
      ];
      return {
        digest: codeDigest(entries),
        entries,
        untracked: untracked.filter((path) => isCode(path) && mayRead(path)),
        mismatches: mismatches.filter(({ path }) => isCode(path)),
      };
    },
    { skipHiddenEdits: true },
  );
}
