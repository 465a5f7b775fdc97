import { series } from '../base/phrases.js';
import { Refusal } from '../base/refusal.js';
import { readWorkingCode, type WorkingCode } from '../digests/working-code.js';
import type { Repository } from '../git/repository.js';
import { type ValidationBlock, validationBlockOf } from '../tasks/task-document.js';
import type { OpenTask } from './write.js';

// `verify` and `finish` both need the task's validation block, and code that a commit would really hold.

const MOST_NAMED = 5;

const MISMATCHES: Record<WorkingCode['mismatches'][number]['cause'], (paths: string) => string> = {
  submodule: (paths) => `There is uncommitted work in the submodule ${paths}. Commit it there, or stash it.`,
  blocked: (paths) =>
    `${paths} may have been edited, and the policy forbids reading it. Run git add or git restore on it.`,
  hidden: (paths) =>
    `The index hides an edit to ${paths}. Undo the edit, or clear the mark with git update-index --no-assume-unchanged or --no-skip-worktree.`,
};

export function requireBlock({ task, documents }: OpenTask): Exclude<ValidationBlock, { kind: 'unreadable' }> {
  const block = validationBlockOf(documents);
  if (block.kind === 'unreadable') throw new Refusal(`${task.folder.path}: ${block.problem}`);
  return block;
}

/** Reads the working tree's code, and refuses if the tests would see something other than what Git would commit. */
export async function requireCommittableCode(repo: Repository): Promise<WorkingCode> {
  const code = await readWorkingCode(repo);
  const cause = code.mismatches[0]?.cause;
  if (!cause) return code;
  const paths = code.mismatches.filter((mismatch) => mismatch.cause === cause).map(({ path }) => path);
  throw new Refusal(`The disk is not what Git would commit. ${MISMATCHES[cause](nameSome(paths))}`);
}

export function nameSome(paths: readonly string[]): string {
  const rest = paths.length - MOST_NAMED;
  return series(rest > 1 ? [...paths.slice(0, MOST_NAMED), `${rest} more`] : paths);
}
