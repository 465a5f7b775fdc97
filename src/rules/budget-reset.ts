import { type Attempts, highestCount } from '../sidecar/budget.js';
import { type Run, runsInOrder, runsOf } from '../sidecar/runs.js';
import type { Rule } from './rule.js';

/** A field of `latestExecution.attempts`, and what is wrong with it. */
type Fault = [field: keyof Attempts, message: string];

const CONSENT = "The task's owner should confirm that more attempts are allowed.";

export const budgetReset: Rule<'budget-reset'> = {
  code: 'budget-reset',
  title: 'Attempt budget reset or raised',
  defaultSeverity: 'warning',

  checkRecord({ source, record, previous, attemptLimit }) {
    const attempts = record.latestExecution?.attempts;
    if (!attempts || !previous) return [];
    // A merge has an earlier budget for each parent, and either will do.
    const budgets = previous.flatMap((version) => runsInOrder(version).at(-1)?.attempts ?? []);
    const faults = [
      movedAccount(attempts, budgets),
      lowerCount(attempts, previous.flatMap(runsOf)) ?? restartedCount(attempts, budgets),
      higherLimit(attempts, budgets, attemptLimit),
    ];
    return faults
      .filter((fault) => fault !== undefined)
      .map(([field, message]) => source.atValue(['latestExecution', 'attempts', field], message));
  },
};

function movedAccount({ budgetAccountId }: Attempts, budgets: readonly Attempts[]): Fault | undefined {
  if (budgets.length === 0 || budgets.some((budget) => budget.budgetAccountId === budgetAccountId)) return undefined;
  return ['budgetAccountId', `The latest run moved to another budget account, which has its own count. ${CONSENT}`];
}

function lowerCount({ budgetAccountId, consumed }: Attempts, earlierRuns: readonly Run[]): Fault | undefined {
  const highest = highestCount(earlierRuns, budgetAccountId);
  if (highest === undefined || (consumed !== 'unknown' && consumed >= highest)) return undefined;
  const remedy = 'Set latestExecution.attempts.consumed to at least that.';
  return ['consumed', `This budget account had already consumed ${highest}. ${remedy}`];
}

function restartedCount({ consumed }: Attempts, budgets: readonly Attempts[]): Fault | undefined {
  const wasUnknown = budgets.length > 0 && budgets.every((budget) => budget.consumed === 'unknown');
  if (!wasUnknown || consumed === 'unknown') return undefined;
  return ['consumed', `The count of attempts was unknown, and is now ${consumed}. ${CONSENT}`];
}

function higherLimit({ limit }: Attempts, budgets: readonly Attempts[], defaultLimit: number): Fault | undefined {
  const allowed = budgets.length > 0 ? Math.max(...budgets.map((budget) => budget.limit)) : defaultLimit;
  if (limit <= allowed) return undefined;
  const change = budgets.length > 0 ? `rose from ${allowed} to ${limit}` : `is ${limit}, and new tasks get ${allowed}`;
  return ['limit', `The limit on attempts ${change}. ${CONSENT}`];
}
