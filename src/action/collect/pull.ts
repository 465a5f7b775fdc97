import { GuardError } from '../../base/guard-error.js';
import { type Approval, countedApprovals, stackBaseOf, wasBaseChanged } from '../decide/approvals.js';
import { chooseBaselines, NO_BASELINE, singleCommit } from '../decide/baselines.js';
import { whatWasSeen } from '../decide/seen.js';
import type { Baseline } from '../facts.js';
import { type Activity, NO_ACTIVITY, readActivity } from '../github/activity.js';
import type { Api } from '../github/api.js';
import { type Pull, readBranchTip } from '../github/pulls.js';
import { readTimeline } from '../github/reviews.js';
import { fetchRemainingCommits, traceBaselines } from './lineages.js';
import type { FirstFailure, Session, TargetCommits } from './session.js';

/** Finds the commits that matter to a pull request, and fetches them. It throws only if the head cannot be fetched. */
export async function commitsOfPull(
  session: Session,
  pull: Pull,
  reviewedRef: string | undefined,
  failure: FirstFailure,
): Promise<TargetCommits> {
  const { api, clone, history } = session;
  const { head } = pull;
  const [baseTip, approvals] = await Promise.all([
    failure.tolerate(baseTipOf(session, pull)),
    reviewedRef ? [] : failure.tolerate(readTimeline(api, pull.number).then(countedApprovals)),
  ]);

  const readHistory = async (): Promise<TargetCommits> => {
    const [comparisonCommit, ownCommits, approved] = await Promise.all([
      baseTip && failure.tolerate(history.mergeBase(baseTip, head)),
      baseTip ? failure.tolerate(history.ownCommits(baseTip, head)) : undefined,
      approvals && failure.tolerate(withWhatWasSeen(api, pull, approvals)),
    ]);
    const fromApprovals = approved ? chooseBaselines(approved, comparisonCommit) : NO_BASELINE;
    const baselines = reviewedRef ? singleCommit('input', reviewedRef) : fromApprovals;
    const lineages = await traceBaselines(session, baselines, { head, baseTip }, failure);
    return { ...baselines, head, baseTip, comparisonCommit, ownCommits, lineages };
  };

  // Git fetches the commits that are already known while the API is asked for the history.
  const known = [head, baseTip, reviewedRef, ...(approvals ?? []).map(({ commit }) => commit?.oid)];
  const [commits] = await Promise.all([
    readHistory(),
    clone.fetchCommits(known.filter((id) => id !== undefined)).catch(() => clone.fetchCommits([head])),
  ]);
  await fetchRemainingCommits(session, commits, failure);
  return commits;
}

/** If the API is down, Git still tells the tip, so that a clash of task numbers is not missed. */
async function baseTipOf({ clone }: Session, { baseTip, baseBranch, failure }: Pull): Promise<string> {
  if (baseTip) return baseTip;
  if (failure && baseBranch) return clone.fetchCommitOf(`refs/heads/${baseBranch}`);
  throw new GuardError("The base branch is gone. Change the pull request's base branch.");
}

/** Reads the activity of the head branch, and of any base that a stack has left, and applies it to each approval. */
async function withWhatWasSeen(api: Api, pull: Pull, approvals: readonly Approval[]): Promise<Baseline[]> {
  const { head, headBranch, headRepository, baseBranch } = pull;
  const times = approvals.filter((approval) => !wasBaseChanged(approval)).map(({ time }) => time);
  const since = Math.min(...times);
  // A closed pull request's branch may be gone, or may have moved on.
  const headActivity =
    times.length > 0 && pull.isOpen && headBranch && headRepository
      ? await readActivity(api, { repository: headRepository, name: headBranch, tip: head }, since)
      : NO_ACTIVITY;

  const ofBases = new Map<string | undefined, Activity>();
  for (const name of new Set(approvals.flatMap((approval) => stackBaseOf(approval, baseBranch) ?? []))) {
    ofBases.set(name, await readActivity(api, { name, tip: await readBranchTip(api, name) }, since));
  }
  return approvals.map((approval) => {
    const baseActivity = ofBases.get(stackBaseOf(approval, baseBranch));
    return { approval, seen: whatWasSeen(approval, { head, headActivity, baseActivity }) };
  });
}
