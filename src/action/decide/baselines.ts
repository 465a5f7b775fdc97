import type { ReviewSource } from '../../review/review.js';
import type { Baseline, Baselines } from '../facts.js';

export const NO_BASELINE: Baselines = { source: 'none', baselines: [] };

export function singleCommit(source: ReviewSource, reviewed: string): Baselines {
  return { source, baselines: [{ seen: { kind: 'known', commits: [{ reviewed }] } }] };
}

/** Chooses what a pull request is compared with: standing approvals, else dismissed ones, else its merge base. */
export function chooseBaselines(approvals: readonly Baseline[], mergeBase: string | undefined): Baselines {
  const isUsable = ({ seen }: Baseline): boolean => seen.kind !== 'void';
  const standing = approvals.filter(({ approval }) => !approval?.isDismissed);
  if (standing.some(isUsable)) return { source: 'approval', baselines: standing };
  const dismissed = approvals.filter((baseline) => baseline.approval?.isDismissed && isUsable(baseline));
  if (dismissed.length > 0) return { source: 'dismissed-approval', baselines: [...standing, ...dismissed] };
  return { source: 'base', baselines: [...standing, ...(mergeBase ? singleCommit('base', mergeBase).baselines : [])] };
}
