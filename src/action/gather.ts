import type { ScratchClone } from '../git/scratch-clone.js';
import { commitsOf, type Lineage, traceLineage } from '../review/lineage.js';
import type { Api } from './github/api.js';
import { repositoryUrl, type Target } from './github/event.js';
import { RemoteHistory } from './github/history.js';
import { openRemote } from './github/remote.js';
import type { Inputs } from './inputs.js';
import { Doubt, type Plan, planCommit, planPull, withMergeBase } from './plan.js';

/** What could be had from GitHub. The remote has the head. */
export interface Gathered {
  remote: ScratchClone;
  plan: Plan;
  /** One for each commit that a reviewer may have read. */
  lineages: Lineage[];
  doubt: Doubt;
}

/** Finds out which commits matter, and fetches them into an empty folder. Only a head that is not to be had fails it. */
export async function gather(folder: string, api: Api, target: Target, inputs: Inputs): Promise<Gathered> {
  const history = new RemoteHistory(api);
  const opening = openRemote(folder, repositoryUrl(), inputs.token, target.head);
  const [remote, draft] = await Promise.all([
    opening,
    target.kind === 'pull'
      ? planPull(target, api, inputs.reviewedRef)
      : opening.then((opened) => planCommit(target, { remote: opened, history }, inputs.reviewedRef)),
  ]);
  const doubt = new Doubt(draft.cause);
  const planning = withMergeBase(draft, history, doubt);

  // One fetch for the commits that are known, and one for those that the history turns up.
  // If either fails, what can be had is fetched piece by piece.
  const [plan, lineages] = await Promise.all([
    planning,
    traceReviews(draft.source === 'base' ? planning : draft, history, doubt),
    remote
      .fetchCommits([draft.head, ...basesOf(draft), ...reviewedCommits(draft)])
      .catch(() => remote.fetchCommits([draft.head])),
  ]);
  const found = [...basesOf(plan), ...lineages.filter(({ reviewed }) => remote.has(reviewed)).flatMap(commitsOf)];
  await doubt.unless(remote.fetchCommits(found).catch(() => remote.fetchCommits(basesOf(plan))));
  return { remote, plan, lineages, doubt };
}

function basesOf({ comparison, baseTip }: Plan): string[] {
  return [comparison, baseTip].filter((id) => id !== undefined);
}

/** Every commit that a reviewer may have read. */
function reviewedCommits({ reviewed, approvals, cause }: Plan): string[] {
  const approved = approvals.flatMap(({ isVoid, commits }) => (isVoid ? [] : commits));
  return cause ? [] : [...new Set(reviewed ? [reviewed] : approved)];
}

async function traceReviews(planning: Plan | Promise<Plan>, history: RemoteHistory, doubt: Doubt): Promise<Lineage[]> {
  const plan = await planning;
  const lineages: Lineage[] = [];
  for (const reviewed of reviewedCommits(plan)) {
    const lineage = await doubt.unless(traceLineage(history, { reviewed, head: plan.head, base: plan.baseTip }));
    if (lineage) lineages.push(lineage);
  }
  return lineages;
}
