import { commitsOf, type Lineage, traceLineage } from '../../review/lineage.js';
import { type Baselines, commitsSeen, keyOf } from '../facts.js';
import type { Commits, FirstFailure, Session } from './session.js';

/** Traces the history of each commit that a reviewer may have read. */
export async function traceBaselines(
  { history }: Session,
  { baselines }: Baselines,
  { head, baseTip }: Pick<Commits, 'head' | 'baseTip'>,
  failure: FirstFailure,
): Promise<Lineage[]> {
  const seen = new Map(baselines.flatMap(commitsSeen).map((commit) => [keyOf(commit), commit]));
  const lineages: Lineage[] = [];
  for (const commit of failure.message ? [] : seen.values()) {
    const lineage = await failure.tolerate(traceLineage(history, { ...commit, head, base: baseTip }));
    if (lineage) lineages.push(lineage);
  }
  return lineages;
}

/** Fetches the commits that the history has turned up. If one is lost, the check can still have its own two. */
export async function fetchRest({ clone }: Session, commits: Commits, failure: FirstFailure): Promise<void> {
  const forCheck = [commits.comparison, commits.baseTip].filter((id) => id !== undefined);
  const ofBranch = [...(commits.ownCommits ?? [])].flat(2);
  await failure.tolerate(clone.fetchCommits([...forCheck, ...commits.lineages.flatMap(commitsOf), ...ofBranch]));
  await failure.tolerate(clone.fetchCommits(forCheck));
}
