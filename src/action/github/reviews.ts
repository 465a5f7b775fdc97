import type { Api } from './api.js';

type Commit = { oid: string } | null;

export interface ReviewNode {
  id: string;
  fullDatabaseId: string | null;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'DISMISSED' | 'COMMENTED' | 'PENDING';
  submittedAt: string | null;
  authorCanPushToRepository: boolean;
  author: { login: string } | null;
  commit: { oid: string; committedDate: string; parents: { nodes: Commit[] | null } } | null;
}

export type TimelineEvent = { createdAt: string } & (
  | { __typename: 'HeadRefForcePushedEvent'; beforeCommit: Commit; afterCommit: Commit }
  | {
      __typename: 'ReviewDismissedEvent';
      previousReviewState: string;
      review: { id: string } | null;
      /** There is one if a push caused the dismissal. */
      pullRequestCommit: object | null;
    }
  | { __typename: 'AutomaticBaseChangeSucceededEvent'; oldBase: string }
  | { __typename: 'BaseRefChangedEvent' | 'BaseRefForcePushedEvent' }
);

/** A pull request's reviews, and the events that bear on them, oldest first. */
export interface Timeline {
  reviews: ReviewNode[];
  events: TimelineEvent[];
}

const REVIEW_FIELDS = `id fullDatabaseId state submittedAt authorCanPushToRepository author { login }
  commit { oid committedDate parents(first: 2) { nodes { oid } } }`;

const EVENT_TYPES = `itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT, REVIEW_DISMISSED_EVENT,
  BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT, BASE_REF_FORCE_PUSHED_EVENT]`;

const EVENT_FIELDS = `__typename
  ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
  ... on ReviewDismissedEvent { createdAt previousReviewState review { id } pullRequestCommit { id } }
  ... on BaseRefChangedEvent { createdAt }
  ... on AutomaticBaseChangeSucceededEvent { createdAt oldBase }
  ... on BaseRefForcePushedEvent { createdAt }`;

export async function readTimeline(api: Api, pullRequest: number): Promise<Timeline> {
  const [reviews, events] = await Promise.all([
    api.pullList<ReviewNode>(pullRequest, 'reviews', REVIEW_FIELDS),
    api.pullList<TimelineEvent>(pullRequest, 'timelineItems', EVENT_FIELDS, EVENT_TYPES),
  ]);
  return { reviews, events };
}
