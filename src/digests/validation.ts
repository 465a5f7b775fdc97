import type { ValidationSummary } from '../sidecar/runs.js';
import type { ValidationBlock } from '../tasks/task-document.js';
import { contractDigest } from './code.js';

/** How a run's claim about its tests stands against some code. */
export type Validation = 'unchecked' | 'failed' | 'not-applicable' | 'undeclared' | 'not-run' | 'stale' | 'current';

/** Computes a digest when it is asked for. The result is undefined if the digest cannot be had. */
export type LazyDigest = () => Promise<string | undefined>;

export interface CodeDigests {
  code: LazyDigest;
  /**
   * wep's digest, which a summary from another tool may hold instead. It reads every file, so pass it only for a run
   * that became completed in the change at hand.
   */
  reviewContent?: LazyDigest | undefined;
}

/** Holds a run's summary against the task's validation block and the code. It asks for a digest only if it must. */
export async function validationOf(
  summary: ValidationSummary,
  block: ValidationBlock,
  digests: CodeDigests,
): Promise<Validation> {
  if (summary.required.some(({ status }) => status === 'failed')) return 'failed';
  if (block.kind === 'unreadable') return 'unchecked';
  if (block.kind === 'not-applicable') return 'not-applicable';

  const passed = new Set(summary.required.filter(({ status }) => status === 'passed').map(({ command }) => command));
  if (block.required.length === 0 && passed.size === 0) return 'undeclared';
  if (!block.required.every((command) => passed.has(command))) return 'not-run';

  const byCode = await compare(summary, digests.code);
  const isOurs = summary.contractDigest === contractDigest(summary.required.map(({ command }) => command));
  if (byCode !== 'stale' || isOurs) return byCode;
  return digests.reviewContent ? compare(summary, digests.reviewContent) : 'unchecked';
}

async function compare(summary: ValidationSummary, lazyDigest: LazyDigest): Promise<Validation> {
  const digest = await lazyDigest();
  if (digest === undefined) return 'unchecked';
  return digest === summary.codeReviewContentDigest ? 'current' : 'stale';
}
