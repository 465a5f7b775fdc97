import { nameSome } from '../base/phrases.js';
import { Refusal } from '../base/refusal.js';
import type { ListedEntry } from '../git/listing.js';
import type { Repository } from '../git/repository.js';
import { listStagedCopy, type StagedListing } from '../git/staged-copy.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { throwIfFound } from '../tasks/task.js';
import { codeDigest, isCode } from './code.js';

/** The code in the working tree, as `git add --all` would stage it. */
export interface WorkingCode {
  digest: string;
  entries: ListedEntry[];
  /** The paths that count as code, but that Git does not track yet. */
  untracked: string[];
  /** The untracked paths that the digest leaves out, because the policy blocks them. */
  leftOut: string[];
  /** The number of files that the digest counts, but that a sparse checkout keeps off the disk. */
  offDiskCount: number;
  /** The cause and the remedy, if the disk holds something other than what the digest counts. */
  mismatch: string | undefined;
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
  const listing = await listStagedCopy(repo, mayRead);
  const { entries, untracked, offDiskCount } = listing;
  return {
    digest: codeDigest(entries),
    entries,
    untracked: untracked.filter(mayRead),
    leftOut: untracked.filter((path) => isCode(path) && !mayRead(path)),
    offDiskCount,
    mismatch: mismatchIn(listing),
  };
}

/** Reads the working tree's code, and refuses if the tests would see something other than what Git would commit. */
export async function requireCommittableCode(repo: Repository): Promise<WorkingCode> {
  const code = await readWorkingCode(repo);
  if (code.mismatch) throw new Refusal(`The disk is not what Git would commit. ${code.mismatch}`);
  return code;
}

function mismatchIn({ dirty, unread, hidden, untracked }: StagedListing): string | undefined {
  const named = (paths: readonly string[]): string => nameSome(paths.filter(isCode));
  const repositories = dirty.map(({ path }) => path);

  const nested = named(repositories.filter((path) => untracked.includes(path)));
  if (nested) return `${nested} is another repository or worktree, with uncommitted work. Have Git ignore it.`;

  const submodules = named(repositories);
  if (submodules) return `There is uncommitted work in the submodule ${submodules}. Commit it there, or undo it.`;

  const blocked = named(
    unread.filter(({ before, after }) => before || after?.kind === 'unmerged').map(({ path }) => path),
  );
  if (blocked) {
    return `${blocked} may have been edited, and the policy forbids reading it. Run git add or git restore on it.`;
  }

  const marked = named(hidden);
  if (!marked) return undefined;
  return `The index hides an edit to ${marked}. Undo the edit, or clear the mark with git update-index --no-assume-unchanged or --no-skip-worktree.`;
}
