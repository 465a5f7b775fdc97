import { checkTree } from '../check/check-tree.js';
import { CommitTree } from '../git/trees.js';
import type { Outcome } from '../report/summary.js';
import { compareCommits } from '../review/commits.js';
import { type Boundary, byEffort } from '../review/labels.js';
import { commitsOf } from '../review/lineage.js';
import type { Judged, Review } from '../review/review.js';
import type { Gathered } from './gather.js';
import type { Inputs } from './inputs.js';
import type { Plan } from './plan.js';

type Compared = Pick<Judged, 'boundary' | 'hasBaseMoved'>;

/** Validates the head and holds it against its reviews. It fails only if the head's files cannot be read. */
export async function evaluate(
  { remote, plan, lineages, doubt }: Gathered,
  inputs: Inputs,
): Promise<Pick<Outcome, 'inspection' | 'review' | 'head'>> {
  const tree = new CommitTree(remote.repo, plan.head);
  const ifFetched = (id: string | undefined): string | undefined => (id && remote.has(id) ? id : undefined);
  const baseTip = ifFetched(plan.baseTip);
  const parents = [ifFetched(plan.comparison) ?? []].flat();
  const inspection = await checkTree(tree, { parents, baseTip, audit: inputs.audit, digests: true });

  const boundaries = new Map<string, Compared>();
  for (const lineage of lineages) {
    const compare = (): Promise<Boundary> =>
      compareCommits({ tree, catalog: inspection.catalog }, lineage, inputs.tasks).then(({ boundary }) => boundary);
    const boundary = await doubt.unless(remote.fetchCommits(commitsOf(lineage)).then(compare));
    boundaries.set(lineage.reviewed, { boundary, hasBaseMoved: lineage.baseMove !== undefined });
  }
  return { inspection, review: reviewOf(plan, boundaries, doubt.cause, inputs), head: plan.head };
}

function reviewOf(plan: Plan, boundaries: Map<string, Compared>, failure: string | undefined, inputs: Inputs): Review {
  /** Of the commits that a reviewer may have read, the one that leaves the most to review. */
  const judge = (commits: readonly string[]): Judged => {
    const results = commits.map((commit) => ({ commit, ...boundaries.get(commit) }));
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
