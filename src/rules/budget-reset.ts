import type { Problem } from '../base/finding.js';
import { runsOf, type Subject } from './rule.js';

export function budgetReset({ source, record, earlier }: Subject): Problem[] {
  const attempts = record.latestExecution?.attempts;
  if (!attempts) return [];
  const counts = earlier
    .flatMap(runsOf)
    .filter((run) => run.attempts.budgetAccountId === attempts.budgetAccountId)
    .map((run) => run.attempts.consumed)
    .filter((consumed) => consumed !== 'unknown');
  const highest = Math.max(...counts);
  if (counts.length === 0 || (attempts.consumed !== 'unknown' && attempts.consumed >= highest)) return [];
  const message = `This budget account had already consumed ${highest}. Set latestExecution.attempts.consumed to at least that.`;
  return [source.atValue(['latestExecution', 'attempts', 'consumed'], message)];
}
