import { NO_BASELINE, singleCommit } from '../decide/baselines.js';
import type { RunTarget } from '../github/target.js';
import { fetchRemainingCommits, traceBaselines } from './lineages.js';
import { FirstFailure, type Session, type TargetCommits } from './session.js';

/** Finds and fetches the commits for an event that has no pull request, and so no base branch. */
export async function commitsOfEvent(
  session: Session,
  target: Exclude<RunTarget, { kind: 'pull' }>,
  reviewedRef: string | undefined,
  failure: FirstFailure,
): Promise<TargetCommits> {
  const { clone, history } = session;
  const head = await clone.fetchCommitOf(target.head);
  let baselines = NO_BASELINE;
  let comparisonCommit: string | undefined;

  if (target.kind === 'merge-group') {
    baselines = singleCommit('base', target.base);
    comparisonCommit = target.base;
  } else if (target.kind === 'push') {
    const { before, defaultBranch } = target;
    // With a `reviewed-ref` the labels do not depend on the previous tip, so a failure to fetch it is not recorded.
    const previous =
      before && (await (reviewedRef ? new FirstFailure() : failure).tolerate(clone.fetchCommitOf(before)));
    if (before) baselines = singleCommit('previous-push', previous ?? before);
    // Without a comparison commit every sidecar counts as changed, which is safe.
    comparisonCommit =
      previous ?? (defaultBranch && (await history.mergeBase(defaultBranch, head).catch(() => undefined)));
  }

  if (reviewedRef) baselines = singleCommit('input', reviewedRef);
  const lineages = await traceBaselines(session, baselines, { head }, failure);
  const commits = { ...baselines, head, comparisonCommit, lineages };
  await fetchRemainingCommits(session, commits, failure);
  return commits;
}
