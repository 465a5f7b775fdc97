import { type Lineage, trace } from '../review/lineage.js';
import type { Api } from './api.js';
import { repositoryUrl, type Target } from './event.js';
import { RemoteHistory } from './history.js';
import type { Inputs } from './inputs.js';
import { Doubt, type Plan, planCommit, planPull } from './plan.js';
import { Remote } from './remote.js';

/** What could be had from GitHub. The remote has the head. */
export interface Gathered {
  remote: Remote;
  plan: Plan;
  /** One for each commit that a reviewer may have read. */
  lineages: Lineage[];
  doubt: Doubt;
}

/** Finds out which commits matter, and fetches them into an empty folder. Only a head that is not to be had fails it. */
export async function gather(folder: string, api: Api, target: Target, inputs: Inputs): Promise<Gathered> {
  const history = new RemoteHistory(api);
  const opening = Remote.open(folder, repositoryUrl(), inputs.token, target.head);
  const [remote, plan] = await Promise.all([
    opening,
    target.kind === 'pull'
      ? planPull(target, { api, history }, inputs.reviewedRef)
      : opening.then((opened) => planCommit(target, { remote: opened, history }, inputs.reviewedRef)),
  ]);
  const reviewed = plan.cause ? [] : reviewedCommits(plan);
  const bases = [plan.comparison, plan.baseTip].filter((id) => id !== undefined);
  const doubt = new Doubt(plan.cause);

  // One fetch for all, as a rule. If that fails, what can be had is fetched piece by piece.
  const [lineages] = await Promise.all([
    traceEach(reviewed, plan, history, doubt),
    remote.fetch([plan.head, ...bases, ...reviewed]).catch(() => remote.fetch([plan.head])),
  ]);
  await doubt.unless(remote.fetch(bases));
  return { remote, plan, lineages, doubt };
}

/** Every commit that a reviewer may have read. */
function reviewedCommits({ reviewed, approvals }: Plan): string[] {
  const approved = approvals.flatMap(({ isVoid, commits }) => (isVoid ? [] : commits));
  return [...new Set(reviewed ? [reviewed] : approved)];
}

async function traceEach(commits: string[], plan: Plan, history: RemoteHistory, doubt: Doubt): Promise<Lineage[]> {
  const lineages: Lineage[] = [];
  for (const reviewed of commits) {
    const lineage = await doubt.unless(trace(history, { reviewed, head: plan.head, base: plan.baseTip }));
    if (lineage) lineages.push(lineage);
  }
  return lineages;
}
