import { context } from '@actions/github';
import { GuardError } from '../../base/guard-error.js';
import type { Api } from './api.js';
import { untilFresh } from './network.js';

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

/** An event's time and that of its entry in the timeline can differ by a little. */
const CLOCK_SLACK_MS = 60_000;

/** Reads the timeline. It throws if that does not yet show the event that started this run, since no other run is due. */
export async function readTimeline(api: Api, pullRequest: number): Promise<Timeline> {
  if (context.payload.pull_request?.number !== pullRequest) return readOnce(api, pullRequest);
  const timeline = await untilFresh(() => readOnce(api, pullRequest), showsEvent);
  if (showsEvent(timeline)) return { ...timeline, events: [...timeline.events, ...pushInEvent()] };
  throw new GuardError("GitHub's API does not show this event yet. Run the job again in a few minutes.");
}

function showsEvent({ reviews, events }: Timeline): boolean {
  const { action, review, changes, pull_request: pull } = context.payload;
  // A comment changes nothing, and may have been deleted since.
  if (review?.id && review.state !== 'commented') {
    const listed = reviews.find(({ fullDatabaseId }) => fullDatabaseId === String(review.id));
    return action === 'dismissed' ? listed?.state === 'DISMISSED' : !!listed && listed.state !== 'PENDING';
  }
  if (!changes?.base) return true;
  const earliest = (Date.parse(pull?.updated_at) || 0) - CLOCK_SLACK_MS;
  return events.some(({ __typename, createdAt }) => __typename.includes('Base') && Date.parse(createdAt) >= earliest);
}

/** The push that started this run may be a force-push that the timeline does not list yet. */
function pushInEvent(): TimelineEvent[] {
  const { before, after, pull_request: pull } = context.payload;
  if (!before || !after || !pull || !Date.parse(pull.updated_at)) return [];
  const commits = { beforeCommit: { oid: before }, afterCommit: { oid: after } };
  // The push came before the update, so a review in the update's own second is of the new head.
  const createdAt = new Date(Date.parse(pull.updated_at) - 1).toISOString();
  return [{ __typename: 'HeadRefForcePushedEvent', createdAt, ...commits }];
}

async function readOnce(api: Api, pullRequest: number): Promise<Timeline> {
  const [reviews, events] = await Promise.all([
    api.pullList<ReviewNode>(pullRequest, 'reviews', REVIEW_FIELDS),
    api.pullList<TimelineEvent>(pullRequest, 'timelineItems', EVENT_FIELDS, EVENT_TYPES),
  ]);
  return { reviews, events };
}
