import { runsOf } from '../sidecar/runs.js';
import type { Rule } from './rule.js';

export const budgetReset: Rule<'budget-reset'> = {
  code: 'budget-reset',
  title: 'Attempt count went down',
  defaultSeverity: 'warning',

  checkRecord({ source, record, previous = [] }) {
    const attempts = record.latestExecution?.attempts;
    if (!attempts) return [];
    const counts = previous
      .flatMap(runsOf)
      .filter((run) => run.attempts.budgetAccountId === attempts.budgetAccountId)
      .map((run) => run.attempts.consumed)
      .filter((consumed) => consumed !== 'unknown');
    const highest = Math.max(...counts);
    if (counts.length === 0 || (attempts.consumed !== 'unknown' && attempts.consumed >= highest)) return [];
    const message = `This budget account had already consumed ${highest}. Set latestExecution.attempts.consumed to at least that.`;
    return [source.atValue(['latestExecution', 'attempts', 'consumed'], message)];
  },
};
