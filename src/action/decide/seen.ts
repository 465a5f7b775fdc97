import { isZeroId } from '../../git/ids.js';
import { type Activity, NO_ACTIVITY } from '../github/activity.js';
import { type Approval, stackEventsAfter, wasBaseChanged } from './approvals.js';

// After a force-push or "Update branch", GitHub can re-point an approval at a head that the reviewer never saw.
// This file works out what the reviewer may really have seen.

/** A commit that a reviewer may have read. */
export interface SeenCommit {
  reviewed: string;
  /** The tip that the base had then, if the stack has moved since the commit was pushed. */
  baseAtReview?: string | undefined;
}

export type Seen =
  /** The reviewer read one of these. The one that leaves the most to review counts. */
  | { kind: 'known'; commits: SeenCommit[] }
  /** The approval seems to have been re-pointed, and the reviewer may have read something older than these. */
  | { kind: 'guessed'; commits: SeenCommit[] }
  /** The approval was for another base. */
  | { kind: 'void' }
  | { kind: 'unknown'; cause: string };

export interface Evidence {
  head: string;
  headActivity: Activity;
  /** The activity of the branch that `stackBaseOf` names, if it names one. */
  baseActivity: Activity | undefined;
}

const RESTACK_MS = 10_000;

const LAGGING = unknown("GitHub's list of a branch's pushes is not up to date. Run the job again in a few minutes.");

export function whatWasSeen(approval: Approval, evidence: Evidence): Seen {
  const { reviewer, commit, time } = approval;
  const stackEvents = stackEventsAfter(approval);
  const baseAtReview = evidence.baseActivity && tipAt(evidence.baseActivity, time);
  if (wasBaseChanged(approval)) return { kind: 'void' };
  if (stackEvents.length > 0 && !baseAtReview) {
    const { isLagging, updates } = evidence.baseActivity ?? NO_ACTIVITY;
    return isLagging && updates.length > 0 ? LAGGING : { kind: 'void' };
  }
  if (!reviewer)
    return unknown(
      "An approval's author no longer has an account. Dismiss that approval, and ask someone else to approve.",
    );
  if (!commit) return unknown(`GitHub no longer has the commit that ${reviewer} approved. Ask for a new approval.`);

  const { updates, isLagging } = evidence.headActivity;
  const onOldBase = (reviewed: string): SeenCommit => ({ reviewed, baseAtReview });
  if (isLagging && updates.length === 0) {
    // A branch may never have had a push listed. With a sign of a later one, the list is only late.
    const seen = guessFromTimeline(approval, commit, onOldBase);
    return seen.kind === 'known' ? seen : LAGGING;
  }
  if (isLagging && (commit.oid === evidence.head || !updates.some(({ after }) => after === commit.oid))) {
    return LAGGING;
  }
  // The updates are newest first, so `earlier` is the last one before the review.
  const later = updates.filter((update) => update.time >= time);
  const earlier = updates.find((update) => update.time < time);
  if (!earlier) return guessFromTimeline(approval, commit, onOldBase);

  const push = later.find(({ after }) => after === commit.oid);
  if (!push) return { kind: 'known', commits: [onOldBase(commit.oid)] };
  // A push in the same second as the review may have come on either side of it.
  const headsAtReview = [
    earlier.after,
    later.at(-1)?.before,
    ...later.filter((u) => u.time === time).map((u) => u.after),
  ];
  const earlierHeads = [...new Set(headsAtReview)].filter((id): id is string => !!id && !isZeroId(id));
  const wasPushedOnOldBase = stackEvents.some(({ createdAt }) => Date.parse(createdAt) >= push.time);
  const baseAtPush = wasPushedOnOldBase ? (tipAround(evidence.baseActivity, push.time) ?? baseAtReview) : undefined;
  const repointed = { reviewed: commit.oid, baseAtReview: baseAtPush };
  return { kind: 'known', commits: [repointed, ...earlierHeads.map(onOldBase)] };
}

/** Where the activity is refused or does not reach back to the review, only signs of re-pointing are left to go by. */
function guessFromTimeline(
  { reviewer, time, laterEvents }: Approval,
  commit: NonNullable<Approval['commit']>,
  asSeen: (commit: string) => SeenCommit,
): Seen {
  const forcePushes = laterEvents.filter((event) => event.__typename === 'HeadRefForcePushedEvent');
  const [firstParent, secondParent] = commit.parents.nodes ?? [];
  const isForcePushed = forcePushes.some(({ afterCommit }) => afterCommit?.oid === commit.oid);
  const isLaterMerge = secondParent !== undefined && !(Date.parse(commit.committedDate) < time);
  if (!isForcePushed && !isLaterMerge) return { kind: 'known', commits: [asSeen(commit.oid)] };

  const guess = isForcePushed ? forcePushes[0]?.beforeCommit : firstParent;
  if (!guess) return unknown(`A later push hid which commit ${reviewer} approved. Ask for a new approval.`);
  return { kind: 'guessed', commits: [asSeen(guess.oid)] };
}

/** Returns the tip that a branch had at a time, or undefined if its activity does not settle that. */
function tipAt({ updates, isLagging }: Activity, time: number): string | undefined {
  const index = updates.findIndex((update) => update.time < time);
  const [last, next] = [updates[index], updates[index - 1]];
  const isSettled = next ? next.time > time && next.before === last?.after : !isLagging;
  return last && isSettled && !isZeroId(last.after) ? last.after : undefined;
}

/** Returns a base's tip just after a push to the branch on it. A restacking pushes the two together, in either order. */
function tipAround(activity: Activity | undefined, time: number): string | undefined {
  return activity?.updates.find((update) => update.time <= time + RESTACK_MS && !isZeroId(update.after))?.after;
}

function unknown(cause: string): Seen {
  return { kind: 'unknown', cause };
}
