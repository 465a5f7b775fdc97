import { GuardError, messageOf } from '../base/guard-error.js';
import type { ScratchClone } from '../git/scratch-clone.js';
import type { ReviewSource } from '../review/review.js';
import type { Api } from './github/api.js';
import { type Approval, readApprovals } from './github/approvals.js';
import type { Target } from './github/event.js';
import type { RemoteHistory } from './github/history.js';

/** Which commits the head is held against. Whatever could not be found out is left undefined, with a cause. */
export interface Plan {
  head: string;
  source: ReviewSource;
  /** What counts as reviewed, unless approvals say. */
  reviewed?: string | undefined;
  approvals: Approval[];
  /** The present tip of a pull request's base. */
  baseTip?: string | undefined;
  /** What tells changed sidecars from the others. */
  comparison?: string | undefined;
  cause?: string | undefined;
}

/** Collects the first failure, so that the steps which do not depend on it still run. */
export class Doubt {
  constructor(public cause?: string) {}

  async unless<T>(step: Promise<T>): Promise<T | undefined> {
    try {
      return await step;
    } catch (error) {
      this.cause ??= messageOf(error);
      return undefined;
    }
  }
}

/** All but the merge base, which `withMergeBase` adds. That takes another request, and the fetch need not wait for it. */
export async function planPull(
  target: Target & { kind: 'pull' },
  api: Api,
  reviewedRef: string | undefined,
): Promise<Plan> {
  const doubt = new Doubt();
  const findBase = async (): Promise<string> => {
    const baseTip = (await target.present).baseRef?.target?.oid;
    if (baseTip) return baseTip;
    throw new GuardError('The base branch is gone. Give the pull request another.');
  };
  const [baseTip, found] = await Promise.all([
    doubt.unless(findBase()),
    reviewedRef ? [] : doubt.unless(readApprovals(api, target.number)),
  ]);
  const known = { head: target.head, baseTip, cause: doubt.cause };
  if (reviewedRef) return { ...known, source: 'input', reviewed: reviewedRef, approvals: [] };
  if (!found) return { ...known, source: 'none', approvals: [] };

  const standing = found.filter(({ isDismissed }) => !isDismissed);
  if (standing.some(({ isVoid }) => !isVoid)) return { ...known, source: 'approval', approvals: standing };
  const dismissed = found.filter(({ isDismissed, isVoid }) => isDismissed && !isVoid);
  if (dismissed.length > 0) return { ...known, source: 'dismissed-approval', approvals: [...standing, ...dismissed] };
  return { ...known, source: 'base', approvals: standing };
}

export async function withMergeBase(plan: Plan, history: RemoteHistory, doubt: Doubt): Promise<Plan> {
  if (!plan.baseTip) return plan;
  const comparison = await doubt.unless(history.mergeBase(plan.baseTip, plan.head));
  return { ...plan, comparison, reviewed: plan.source === 'base' ? comparison : plan.reviewed };
}

/** For the events that have no pull request, and so no base branch. */
export async function planCommit(
  target: Exclude<Target, { kind: 'pull' }>,
  { remote, history }: { remote: ScratchClone; history: RemoteHistory },
  reviewedRef: string | undefined,
): Promise<Plan> {
  const doubt = new Doubt();
  const head = await remote.fetchCommitOf(target.head);
  let plan: Plan = { head, source: 'none', approvals: [] };
  if (target.kind === 'merge-group') plan = { ...plan, source: 'base', reviewed: target.base, comparison: target.base };
  if (target.kind === 'push') {
    const { before, defaultBranch } = target;
    const previous = before && (await doubt.unless(remote.fetchCommitOf(before)));
    // Without a comparison commit every sidecar counts as changed, which is safe.
    const comparison =
      previous ?? (defaultBranch && (await history.mergeBase(defaultBranch, head).catch(() => undefined)));
    plan = {
      ...plan,
      source: before ? 'previous-push' : 'none',
      reviewed: previous ?? before,
      comparison,
      cause: doubt.cause,
    };
  }
  return reviewedRef ? { ...plan, source: 'input', reviewed: reviewedRef, cause: undefined } : plan;
}
