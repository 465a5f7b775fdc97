import { inTemporaryFolder } from '../git/repository.js';
import { CommitTree } from '../git/trees.js';
import { inspect } from '../inspect.js';
import type { Outcome } from '../report/summary.js';
import { compareCommits } from '../review/commits.js';
import { type Boundary, byEffort } from '../review/labels.js';
import { commitsOf, type Lineage, trace } from '../review/lineage.js';
import type { Judged, Review } from '../review/review.js';
import type { Api } from './api.js';
import { repositoryUrl, type Target } from './event.js';
import { RemoteHistory } from './history.js';
import type { Inputs } from './inputs.js';
import { likelyReads } from './likely-reads.js';
import { Doubt, type Plan, planCommit, planPull } from './plan.js';
import { Remote } from './remote.js';

/** Validates the head and holds it against its reviews. It fails only if the head itself cannot be read. */
export function evaluate(api: Api, target: Target, inputs: Inputs): Promise<Outcome> {
  return inTemporaryFolder(async ({ path }) => {
    const history = new RemoteHistory(api);
    const opening = Remote.open(path, repositoryUrl(), inputs.token, target.head);
    const [remote, plan] = await Promise.all([
      opening,
      target.kind === 'pull'
        ? planPull(target, { api, history }, inputs.reviewedRef)
        : opening.then((opened) => planCommit(target, { remote: opened, history }, inputs.reviewedRef)),
    ]);
    const { head, comparison, baseTip } = plan;
    const reviewed = plan.cause ? [] : reviewedCommits(plan);
    const bases = [comparison, baseTip].filter((id) => id !== undefined);
    const doubt = new Doubt(plan.cause);

    // One fetch for all, as a rule. If that fails, what can be had is fetched piece by piece.
    const [lineages] = await Promise.all([
      traceEach(reviewed, plan, history, doubt),
      remote.fetch([head, ...bases, ...reviewed]).catch(() => remote.fetch([head])),
    ]);
    const hasBases = await doubt.unless(remote.fetch(bases).then(() => true));

    const tree = new CommitTree(remote.repo, head);
    const earlier = [comparison, ...reviewed].filter((id): id is string => !!id && remote.has(id));
    const [, inspection] = await Promise.all([
      // After a failure, whatever needs a blob asks for it again.
      remote.repo.objects.secure(await likelyReads(tree, earlier)).catch(() => undefined),
      inspect(tree, {
        parents: [hasBases ? comparison : undefined],
        baseTip: hasBases && baseTip ? new CommitTree(remote.repo, baseTip) : undefined,
        audit: inputs.audit,
        digests: true,
      }),
    ]);

    const boundaries = new Map<string, Boundary | undefined>();
    for (const lineage of lineages) {
      const compare = (): Promise<Boundary> =>
        compareCommits({ tree, inventory: inspection.inventory }, lineage, inputs.tasks);
      boundaries.set(lineage.reviewed, await doubt.unless(remote.fetch(commitsOf(lineage)).then(compare)));
    }
    const review = reviewOf(plan, boundaries, doubt.cause, inputs);
    return {
      inspection,
      review,
      head,
      repositoryUrl: repositoryUrl(),
      pullRequest: target.kind === 'pull' ? target.number : undefined,
    };
  });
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

function reviewOf(
  plan: Plan,
  boundaries: Map<string, Boundary | undefined>,
  failure: string | undefined,
  inputs: Inputs,
): Review {
  /** Of the commits that a reviewer may have read, the one that leaves the most to review. */
  const judge = (commits: readonly string[]): Judged => {
    const results = commits.map((commit) => ({ commit, boundary: boundaries.get(commit) }));
    const worst = results.sort(leastToReviewFirst).at(-1);
    if (!worst?.boundary) return { commit: worst?.commit, state: 'unknown' };
    const { reviewBoundary, changeKind } = worst.boundary;
    const isFresh =
      reviewBoundary === 'CURRENT' || (inputs.reviewStatus === 'base-update' && changeKind === 'BASE_UPDATE');
    return { ...worst, state: isFresh ? 'fresh' : 'stale' };
  };

  const approvals = plan.approvals.map(
    ({ id, reviewer, commits, isVoid, isDismissed }): Judged => ({
      ...(isVoid ? { commit: commits[0], state: 'void' } : judge(commits)),
      approval: { id, reviewer },
      dismissed: isDismissed,
    }),
  );
  const cause = failure ?? plan.approvals.find(({ isVoid, doubt }) => doubt && !isVoid)?.doubt;
  const best = plan.reviewed
    ? judge([plan.reviewed])
    : approvals.filter(({ state }) => state !== 'void').sort(leastToReviewFirst)[0];
  // With any comparison in doubt, no label is given.
  const chosen: Judged | undefined = cause && best ? { commit: best.commit, state: 'unknown' } : best;
  return { source: plan.source, chosen, approvals, cause };
}

function leastToReviewFirst(
  { boundary: a }: { boundary?: Boundary },
  { boundary: b }: { boundary?: Boundary },
): number {
  return a && b ? byEffort(a, b) : Number(!a) - Number(!b);
}
