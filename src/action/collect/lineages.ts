import { GuardError, messageOf } from '../../base/guard-error.js';
import { commitsOf, type Lineage, traceLineage } from '../../review/lineage.js';
import { type BaselineChoice, commitsSeen, comparisonKey } from '../facts.js';
import type { FirstFailure, Session, TargetCommits } from './session.js';

/** Traces the history of each commit that a reviewer may have read. */
export async function traceBaselines(
  { history }: Session,
  { baselines }: BaselineChoice,
  { head, baseTip }: Pick<TargetCommits, 'head' | 'baseTip'>,
  failure: FirstFailure,
): Promise<Lineage[]> {
  const seen = new Map(
    baselines.flatMap((baseline) =>
      commitsSeen(baseline).map((commit) => [comparisonKey(commit), { commit, reviewer: baseline.approval?.reviewer }]),
    ),
  );
  const lineages: Lineage[] = [];
  // After a failure no label is given, so there is nothing to trace.
  if (failure.message) return lineages;
  for (const { commit, reviewer } of seen.values()) {
    const tracing = traceLineage(history, { ...commit, head, base: baseTip }).catch((error: unknown) => {
      throw reviewer ? new GuardError(`The approval by ${reviewer} cannot be checked. ${messageOf(error)}`) : error;
    });
    const lineage = await failure.tolerate(tracing);
    if (lineage) lineages.push(lineage);
  }
  return lineages;
}

/** Fetches the commits that the history has turned up. If that fails, it fetches only those that the check needs. */
export async function fetchRemainingCommits(
  { clone }: Session,
  commits: TargetCommits,
  failure: FirstFailure,
): Promise<void> {
  const forCheck = [commits.comparisonCommit, commits.mergedIn, commits.baseTip].filter((id) => id !== undefined);
  const ofBranch = [...(commits.ownCommits ?? [])].flat(2);
  await failure.tolerate(clone.fetchCommits([...forCheck, ...commits.lineages.flatMap(commitsOf), ...ofBranch]));
  // The clone fetches only what it lacks, so this does nothing unless the fetch above failed.
  await failure.tolerate(clone.fetchCommits(forCheck));
}
