import { type CheckResult, newErrors } from '../../check/result.js';
import { adviceOnFindings, adviceOnReview, names, setbackSummary } from '../../report/advice.js';
import { outOfDate, type Review, reviewersOf, setbacksOf } from '../../review/review.js';

/** From the worst to the best. */
const STATES = ['error', 'failure', 'pending', 'success'] as const;

export interface Status {
  state: (typeof STATES)[number];
  description: string;
}

export function unknownStatus(cause: string): Status {
  return { state: 'error', description: `Unknown: ${cause}` };
}

/** `success` says that no approval which GitHub counts is out of date. GitHub's own rules say how many are needed. */
export function statusOf(check: CheckResult, review: Review, kind: 'pull' | 'merge-group'): Status {
  if (review.cause) return unknownStatus(review.cause);
  if (newErrors(check).length > 0) {
    return { state: 'failure', description: adviceOnFindings(check, 'changed')?.sentence ?? '' };
  }
  if (kind === 'merge-group') {
    return { state: 'success', description: 'The pull request needed this status to enter the queue.' };
  }

  const pending = (description: string): Status => ({ state: 'pending', description });
  const behind = outOfDate(review);
  if (behind.length > 0) return pending(`Out of date: ${names(reviewersOf(behind))} must look again.`);

  const reviews = review.source === 'input' && review.chosen ? [review.chosen] : review.approvals;
  const fresh = reviews.filter(({ state, dismissed }) => state === 'fresh' && !dismissed);
  if (fresh.length === 0) {
    const dismissed = names(reviewersOf(review.approvals));
    return pending(dismissed ? `Dismissed: ${dismissed} must look again.` : adviceOnReview(review, true).sentence);
  }
  const setBack = fresh.filter(({ setbacks }) => setbacks.length > 0);
  if (setBack.length > 0) {
    const who = names(reviewersOf(setBack)) || 'the reviewer';
    return pending(`Setback: ${who} must look again. ${setbackSummary(setbacksOf(review))}`);
  }
  return { state: 'success', description: adviceOnReview(review, true).sentence };
}

/** Several pull requests can share a head, and so a status. Of two that are equally bad, the first is kept. */
export function worseOf(a: Status, b: Status): Status {
  return STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a;
}
