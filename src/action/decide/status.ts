import { type CheckResult, newErrors } from '../../check/result.js';
import { adviceOnFindings, adviceOnReview, names, setbackSummary } from '../../report/advice.js';
import { outOfDate, type Review, reviewersOf, setbacksOf } from '../../review/assessment.js';

/** From the worst to the best. */
const STATES = ['error', 'failure', 'pending', 'success'] as const;

export interface CommitStatus {
  state: (typeof STATES)[number];
  description: string;
}

export function unknownStatus(cause: string): CommitStatus {
  return { state: 'error', description: `Unknown: ${cause}` };
}

/**
 * `success` needs one fresh approval, none that is out of date, no setback and no new error. GitHub's own rules can ask
 * for more approvals. The summary's headline is worded in report/advice.ts, and must agree with this.
 */
export function statusOf(check: CheckResult, review: Review, kind: 'pull' | 'merge-group'): CommitStatus {
  if (review.cause) return unknownStatus(review.cause);
  if (newErrors(check).length > 0) {
    return { state: 'failure', description: adviceOnFindings(check, 'changed')?.sentence ?? '' };
  }
  if (kind === 'merge-group') {
    return { state: 'success', description: 'Approvals were checked before the pull request entered the queue.' };
  }

  const pending = (description: string): CommitStatus => ({ state: 'pending', description });
  const outdated = outOfDate(review);
  if (review.chosen?.awaitsRestack) return pending(adviceOnReview(review, true).sentence);
  if (outdated.length > 0) return pending(`Out of date: ${names(reviewersOf(outdated))} must look again.`);

  // A `reviewed-ref` takes the place of all approvals, as one review.
  const reviews = review.source === 'input' && review.chosen ? [review.chosen] : review.approvals;
  const fresh = reviews.filter(({ state, dismissed }) => state === 'fresh' && !dismissed);
  if (fresh.length === 0) {
    const dismissed = names(reviewersOf(review.approvals));
    return pending(dismissed ? `Dismissed: ${dismissed} must look again.` : adviceOnReview(review, true).sentence);
  }
  const withBadNews = fresh.filter(({ setbacks }) => setbacks.length > 0);
  if (withBadNews.length > 0) {
    const who = names(reviewersOf(withBadNews)) || 'the reviewer';
    return pending(`Setback: ${who} must look again. ${setbackSummary(setbacksOf(review))}`);
  }
  return { state: 'success', description: adviceOnReview(review, true).sentence };
}

/** Several pull requests can share a head, and so a status. Of two that are equally bad, the first is kept. */
export function worseOf(a: CommitStatus, b: CommitStatus): CommitStatus {
  return STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a;
}
