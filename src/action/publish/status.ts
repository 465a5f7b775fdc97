import { context } from '@actions/github';
import { isError } from '../../base/finding.js';
import { adviceOnFindings, adviceOnReview, names } from '../../report/advice.js';
import type { Outcome } from '../../report/summary.js';
import { outOfDate, reviewersOf } from '../../review/review.js';
import type { Api } from '../github/api.js';
import { repositoryUrl } from '../github/event.js';
import type { Log } from './log.js';
import { tryWrite } from './writes.js';

export interface Status {
  state: 'error' | 'failure' | 'pending' | 'success';
  description: string;
}

const CONTEXT = 'continuation-guard/review';
const LONGEST_DESCRIPTION = 140;

export function unknownStatus(cause: string): Status {
  return { state: 'error', description: `Unknown: ${cause}` };
}

/** `success` says that no approval which GitHub counts is out of date. How many are needed is for GitHub's rules. */
export function statusOf({ inspection, review, pullRequest }: Outcome): Status {
  if (review.cause) return unknownStatus(review.cause);
  if (inspection.findings.some((found) => isError(found) && inspection.changedPaths.has(found.path))) {
    return { state: 'failure', description: adviceOnFindings(inspection)?.sentence ?? '' };
  }
  if (!pullRequest) return { state: 'success', description: 'The pull request needed this status to enter the queue.' };

  const behind = outOfDate(review);
  if (behind.length > 0) {
    return { state: 'pending', description: `Out of date: ${names(reviewersOf(behind))} must look again.` };
  }
  const reviews = review.source === 'input' ? [review.chosen] : review.approvals;
  if (reviews.some((judged) => judged?.state === 'fresh' && !judged.dismissed)) {
    return { state: 'success', description: adviceOnReview(review).sentence };
  }
  const dismissed = reviewersOf(review.approvals);
  const description =
    dismissed.length > 0 ? `Dismissed: ${names(dismissed)} must look again.` : adviceOnReview(review).sentence;
  return { state: 'pending', description };
}

/** Marks a commit as pending at once, and gives a function that posts the verdict. */
export function statusPoster(api: Api, log: Log, sha: string): (status: Status) => Promise<void> {
  const send = ({ state, description }: Status): Promise<unknown> =>
    api.rest('POST /statuses/{sha}', {
      sha,
      state,
      context: CONTEXT,
      // GitHub refuses characters outside the Basic Multilingual Plane here.
      description: description.replace(/[^ -~]/g, '?').slice(0, LONGEST_DESCRIPTION),
      target_url: `${repositoryUrl()}/actions/runs/${context.runId}`,
    });
  // An earlier success must not outlive a run that is cancelled or dies. The final write reports any failure.
  const begun = send({ state: 'pending', description: 'Checking the review.' }).catch(() => undefined);
  return async (status) => {
    await begun;
    await tryWrite(log, 'The commit status', 'statuses: write', () => send(status));
  };
}
