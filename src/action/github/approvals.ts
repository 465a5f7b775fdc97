import type { Api } from './api.js';

type Commit = { oid: string } | null;

interface ReviewNode {
  id: string;
  fullDatabaseId: string | null;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'DISMISSED' | 'COMMENTED' | 'PENDING';
  submittedAt: string | null;
  authorCanPushToRepository: boolean;
  author: { login: string } | null;
  commit: Commit;
}

type EventNode = { createdAt: string } & (
  | { __typename: 'HeadRefForcePushedEvent'; beforeCommit: Commit; afterCommit: Commit }
  | {
      __typename: 'ReviewDismissedEvent';
      previousReviewState: string;
      review: { id: string } | null;
      pullRequestCommit: object | null;
    }
  | { __typename: 'BaseRefChangedEvent' | 'AutomaticBaseChangeSucceededEvent' | 'BaseRefForcePushedEvent' }
);

const REVIEW_FIELDS = 'id fullDatabaseId state submittedAt authorCanPushToRepository author { login } commit { oid }';

const EVENT_TYPES = `itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT, REVIEW_DISMISSED_EVENT,
  BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT, BASE_REF_FORCE_PUSHED_EVENT]`;

const EVENT_FIELDS = `__typename
  ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
  ... on ReviewDismissedEvent { createdAt previousReviewState review { id } pullRequestCommit { id } }
  ... on BaseRefChangedEvent { createdAt }
  ... on AutomaticBaseChangeSucceededEvent { createdAt }
  ... on BaseRefForcePushedEvent { createdAt }`;

export interface Approval {
  id: string;
  reviewer: string;
  /** Each commit that the reviewer may have read. Empty if that cannot be told; `doubt` then says why. */
  commits: string[];
  doubt?: string;
  /** The base was changed after it. */
  isVoid: boolean;
  /** GitHub dismissed it as stale, because of a push. */
  isDismissed: boolean;
}

/** The approvals that stand, and those that stood until a push. */
export async function readApprovals(api: Api, pullRequest: number): Promise<Approval[]> {
  const [reviews, events] = await Promise.all([
    api.pullList<ReviewNode>(pullRequest, 'reviews', REVIEW_FIELDS),
    api.pullList<EventNode>(pullRequest, 'timelineItems', EVENT_FIELDS, EVENT_TYPES),
  ]);
  const latest = new Map<string, ReviewNode>();
  // A review is listed from when it was begun, which can be long before it was submitted.
  for (const review of reviews.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    if (review.state !== 'COMMENTED' && review.state !== 'PENDING')
      latest.set(review.author?.login ?? review.id, review);
  }

  const approving = [...latest.values()].filter(
    (review) => review.state === 'APPROVED' || wasDismissedByPush(review, events),
  );
  const counted = approving.filter((review) => review.authorCanPushToRepository);
  // Whether a deleted account could push is lost with it. That matters only if nobody else has approved.
  const orphans = approving.filter(({ author, state }) => !author && state === 'APPROVED');
  const isApproved = counted.some(({ state }) => state === 'APPROVED');
  return [...new Set([...counted, ...(isApproved ? [] : orphans)])].map((review) => toApproval(review, events));
}

function timeOf({ submittedAt }: ReviewNode): number {
  return Date.parse(submittedAt ?? '') || 0;
}

function wasDismissedByPush(review: ReviewNode, events: readonly EventNode[]): boolean {
  return events.some(
    (event) =>
      event.__typename === 'ReviewDismissedEvent' &&
      event.review?.id === review.id &&
      event.previousReviewState === 'APPROVED' &&
      !!event.pullRequestCommit,
  );
}

function toApproval(review: ReviewNode, events: readonly EventNode[]): Approval {
  // Times are in whole seconds, so an event of the same second is taken as the later.
  const later = events.filter(({ createdAt }) => !(Date.parse(createdAt) < timeOf(review)));
  const reviewer = review.author?.login ?? 'ghost';
  const approval = {
    id: String(review.fullDatabaseId),
    reviewer,
    isVoid: later.some(({ __typename }) => __typename.includes('Base')),
    isDismissed: review.state === 'DISMISSED',
  };
  const doubtful = (doubt: string): Approval => ({ ...approval, commits: [], doubt });
  const commit = review.commit?.oid;
  if (!review.author)
    return doubtful("An approval's author no longer has an account. Have someone else approve, and dismiss it.");
  if (!commit) return doubtful(`GitHub no longer has the commit that ${reviewer} approved. Ask for a new approval.`);

  // GitHub can re-point an approval at the head of a later force-push, which the reviewer never saw.
  const pushes = later.filter((event) => event.__typename === 'HeadRefForcePushedEvent');
  if (!pushes.some(({ afterCommit }) => afterCommit?.oid === commit)) return { ...approval, commits: [commit] };
  const original = pushes[0]?.beforeCommit?.oid;
  return original
    ? { ...approval, commits: [commit, original] }
    : doubtful(`A force-push hid which commit ${reviewer} approved. Ask for a new approval.`);
}
