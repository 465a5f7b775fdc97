import { Refusal, taskCommand } from '../base/refusal.js';
import type { Run } from './runs.js';

export type Attempts = Run['attempts'];

export interface AttemptRequest {
  taskId: string;
  /** Whether this start is a new attempt. One on an account that has used none always is. */
  isAttempt: boolean;
  /** A new limit, which also restarts a count that is unknown. */
  limit: number | undefined;
}

/** Returns the highest count that any of these runs gives for an account, if any gives a number. */
export function highestCount(runs: readonly Run[], budgetAccountId: string): number | undefined {
  const counts = runs
    .filter(({ attempts }) => attempts.budgetAccountId === budgetAccountId)
    .map(({ attempts }) => attempts.consumed)
    .filter((consumed) => consumed !== 'unknown');
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

export function newAccount(budgetAccountId: string, limit: number): Attempts {
  return { budgetAccountId, consumed: 0, limit, provenance: 'portable-summary', localReconciliation: 'not-available' };
}

/** Returns the budget after a start. `runs` are all that the record has. */
export function afterStart(before: Attempts, runs: readonly Run[], request: AttemptRequest): Attempts {
  const { taskId, isAttempt, limit = before.limit } = request;
  if (limit < before.limit) {
    throw new Refusal(`${taskId} already has a limit of ${before.limit}, and --limit only raises it. Leave it out.`);
  }
  const isRestart = before.consumed === 'unknown' && request.limit !== undefined;
  const attempts = isRestart ? newAccount(before.budgetAccountId, limit) : { ...before, limit };
  if (!isAttempt && attempts.consumed !== 0) return attempts;

  const again = (newLimit: number): string => taskCommand('start', taskId, '--retry --limit', newLimit);
  if (attempts.consumed === 'unknown') {
    throw new Refusal(
      `It is unknown how many attempts ${taskId} has used. If its owner agrees, restart the count with ${again(limit)}.`,
    );
  }
  const used = Math.max(attempts.consumed, (!isRestart && highestCount(runs, attempts.budgetAccountId)) || 0);
  if (used >= limit) {
    throw new Refusal(
      `${taskId} has used ${used} of ${limit} attempts. If its owner allows another, run ${again(used + 1)}.`,
    );
  }
  return { ...attempts, consumed: used + 1 };
}
