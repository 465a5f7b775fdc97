import type { ReviewNode, Timeline, TimelineEvent } from '../github/reviews.js';

/** An approval that GitHub counts, or counted until a push made it stale. */
export interface Approval {
  id: string;
  /** There is none if the account has been deleted. */
  reviewer: string | undefined;
  /** The commit that GitHub shows for it, which need not be the one that the reviewer saw. */
  commit: ReviewNode['commit'];
  time: number;
  /** GitHub dismissed it as stale, because of a push. */
  isDismissed: boolean;
  laterEvents: TimelineEvent[];
}

/** Picks the approvals that matter from a pull request's reviews. */
export function countedApprovals({ reviews, events }: Timeline): Approval[] {
  const latest = new Map<string, ReviewNode>();
  // A review is listed from when it was begun, which can be long before it was submitted.
  for (const review of reviews.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    if (review.state === 'COMMENTED' || review.state === 'PENDING') continue;
    latest.set(review.author?.login ?? review.id, review);
  }

  const approving = [...latest.values()].filter(
    (review) => review.state === 'APPROVED' || wasDismissedByPush(review, events),
  );
  const counted = approving.filter((review) => review.authorCanPushToRepository);
  // Whether a deleted account could push is lost with it. That matters only if nobody else has approved.
  const orphans = approving.filter(({ author, state }) => !author && state === 'APPROVED');
  const isApproved = counted.some(({ state }) => state === 'APPROVED');
  return [...new Set([...counted, ...(isApproved ? [] : orphans)])].map((review) => ({
    id: String(review.fullDatabaseId),
    reviewer: review.author?.login,
    commit: review.commit,
    time: timeOf(review),
    isDismissed: review.state === 'DISMISSED',
    // Times are in whole seconds, so an event of the same second is taken as the later one.
    laterEvents: events.filter(({ createdAt }) => !(Date.parse(createdAt) < timeOf(review))),
  }));
}

/** Whether a person changed the base after the approval, which voids it. */
export function wasBaseChanged({ laterEvents }: Approval): boolean {
  return laterEvents.some(({ __typename }) => __typename === 'BaseRefChangedEvent');
}

/** Lists the later events by which a stack moved: GitHub retargeted the pull request, or its base was force-pushed. */
export function stackEventsAfter({ laterEvents }: Approval): TimelineEvent[] {
  return laterEvents.filter(
    ({ __typename }) => __typename === 'AutomaticBaseChangeSucceededEvent' || __typename === 'BaseRefForcePushedEvent',
  );
}

/** Returns the branch that was the base at the approval, if the stack has moved since. Its activity is then needed. */
export function stackBaseOf(approval: Approval, presentBase: string | undefined): string | undefined {
  const events = stackEventsAfter(approval);
  if (events.length === 0 || wasBaseChanged(approval)) return undefined;
  return events.find((event) => event.__typename === 'AutomaticBaseChangeSucceededEvent')?.oldBase ?? presentBase;
}

function timeOf({ submittedAt }: ReviewNode): number {
  return Date.parse(submittedAt ?? '') || 0;
}

function wasDismissedByPush(review: ReviewNode, events: readonly TimelineEvent[]): boolean {
  return events.some(
    (event) =>
      event.__typename === 'ReviewDismissedEvent' &&
      event.review?.id === review.id &&
      event.previousReviewState === 'APPROVED' &&
      !!event.pullRequestCommit,
  );
}
