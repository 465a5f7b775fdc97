import { type Assessment, isReviewed, type Review, type TaskSetback } from '../../review/assessment.js';
import { type Boundary, byEffort } from '../../review/labels.js';
import { setbackNames } from '../../review/updates.js';
import { type Baseline, type Compared, commitsSeen, comparisonKey, type TargetFacts } from '../facts.js';
import type { Inputs } from '../inputs.js';

/** Assesses every approval, and picks the one that the labels come from. `dismissedIds` are those just dismissed. */
export function reviewOf(
  facts: TargetFacts,
  { reviewStatus }: Pick<Inputs, 'reviewStatus'>,
  dismissedIds: ReadonlySet<string> = new Set(),
): Review {
  const { source, baselines } = facts;
  const all = baselines.map((baseline): Assessment => {
    const { approval } = baseline;
    return {
      ...assess(baseline, facts, reviewStatus === 'base-update'),
      ...(approval && { approval: { id: approval.id, reviewer: approval.reviewer ?? 'ghost' } }),
      dismissed: !!approval && (approval.isDismissed || dismissedIds.has(approval.id)),
    };
  });
  const [unknownCause] = baselines.flatMap(({ seen }) => (seen.kind === 'unknown' ? seen.cause : []));
  const isIncomplete = all.some(({ state }) => state === 'unknown');
  const cause =
    facts.failure ??
    unknownCause ??
    (isIncomplete ? 'A reviewed commit could not be compared with the head. Run the job again.' : undefined);
  const [best] = all
    .filter(({ state }) => state !== 'void')
    .sort((a, b) => Number(holds(b)) - Number(holds(a)) || leastToReviewFirst(a, b));
  // With any comparison in doubt, no label is given.
  const chosen = cause && best ? { ...withoutComparison('unknown', best.commit), dismissed: false } : best;
  return { source, chosen, approvals: all.filter(({ approval }) => approval), cause };
}

function holds({ state, dismissed }: Assessment): boolean {
  return state === 'fresh' && !dismissed;
}

function assess(baseline: Baseline, facts: TargetFacts, acceptsBaseUpdate: boolean): Omit<Assessment, 'dismissed'> {
  const { seen, approval } = baseline;
  const commits = commitsSeen(baseline);
  const results = commits.flatMap((commit) => facts.comparisons.get(comparisonKey(commit)) ?? []);
  const worst = results.toSorted(leastToReviewFirst).at(-1);
  if (!worst || results.length < commits.length) {
    return withoutComparison(seen.kind === 'void' ? 'void' : 'unknown', commits[0]?.reviewed ?? approval?.commit?.oid);
  }

  const isGuess = seen.kind === 'guessed';
  const setbacks = isReviewed(facts.source) ? results.flatMap(setbacksIn) : [];
  const boundary = withSetbacks(isGuess ? downgradeGuess(worst) : worst.boundary, setbacks);
  const covers = boundary.reviewBoundary === 'CURRENT' || (acceptsBaseUpdate && boundary.changeKind === 'BASE_UPDATE');
  return {
    commit: worst.lineage.reviewed,
    state: covers && !isGuess ? 'fresh' : 'stale',
    isGuess,
    boundary,
    awaitsRestack: !isGuess && results.every(({ awaitsRestack }) => awaitsRestack),
    baseMove: baseMoveOf(worst),
    updates: worst.updates,
    setbacks,
  };
}

function withoutComparison(state: Assessment['state'], commit: string | undefined): Omit<Assessment, 'dismissed'> {
  return { commit, state, setbacks: [] };
}

/** A guess gives no `CURRENT`, since the reviewer may have read something older still. */
function downgradeGuess({ boundary, lineage }: Compared): Boundary {
  const moved = lineage.isAncestor ? 'NEWER_CHANGES' : 'DIVERGED';
  return { ...boundary, status: moved, reviewBoundary: moved };
}

function setbacksIn({ boundary, updates }: Compared): TaskSetback[] {
  return boundary.tasks
    .filter(({ reviewed }) => reviewed)
    .flatMap(({ taskId, path }) =>
      (updates.get(path)?.setbacks ?? []).map((setback) => ({ ...setback, taskId, path })),
    );
}

function withSetbacks(boundary: Boundary, setbacks: readonly TaskSetback[]): Boundary {
  const namesAt = (path: string): ReturnType<typeof setbackNames> =>
    setbackNames(setbacks.filter((setback) => setback.path === path));
  return { ...boundary, tasks: boundary.tasks.map((task) => ({ ...task, setbacks: namesAt(task.path) })) };
}

function baseMoveOf({ lineage: { baseMove, baseAtReview } }: Compared): Assessment['baseMove'] {
  if (!baseMove) return undefined;
  if (baseAtReview) return 'restacked';
  return baseMove.isForward ? 'forward' : 'backward';
}

/** A comparison that failed comes last. */
function leastToReviewFirst(
  { boundary: a }: { boundary?: Boundary },
  { boundary: b }: { boundary?: Boundary },
): number {
  return a && b ? byEffort(a, b) : Number(!a) - Number(!b);
}
