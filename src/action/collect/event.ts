import { NO_BASELINE, singleCommit } from '../decide/baselines.js';
import type { RunTarget } from '../github/target.js';
import { fetchRemainingCommits, traceBaselines } from './lineages.js';
import type { FirstFailure, Session, TargetCommits } from './session.js';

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
  let mergedIn: string | undefined;

  if (target.kind === 'merge-group') {
    baselines = singleCommit('base', target.base);
    comparisonCommit = target.base;
  } else if (target.kind === 'push') {
    const { before, defaultBranch, isToDefaultBranch } = target;
    const fetching = before ? clone.fetchCommitOf(before) : undefined;
    const [previous, forkPoint] = await Promise.all([
      // With a `reviewed-ref`, the labels do not depend on the previous tip.
      fetching && (reviewedRef ? fetching.catch(() => undefined) : failure.tolerate(fetching)),
      defaultBranch && !isToDefaultBranch ? history.mergeBase(defaultBranch, head).catch(() => undefined) : undefined,
    ]);
    if (before) baselines = singleCommit('previous-push', previous ?? before);
    // Without a comparison commit every sidecar counts as changed, which is safe.
    comparisonCommit = previous ?? forkPoint;
    if (
      previous &&
      forkPoint &&
      forkPoint !== head &&
      !(await history.isAncestor(forkPoint, previous).catch(() => true))
    ) {
      mergedIn = forkPoint;
    }
  }

  if (reviewedRef) baselines = singleCommit('input', reviewedRef);
  const lineages = await traceBaselines(session, baselines, { head }, failure);
  const commits = { ...baselines, head, comparisonCommit, mergedIn, lineages };
  await fetchRemainingCommits(session, commits, failure);
  return commits;
}
