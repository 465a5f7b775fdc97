import type { ReviewSource } from '../../review/assessment.js';
import type { Baseline, BaselineChoice } from '../facts.js';

export const NO_BASELINE: BaselineChoice = { source: 'none', baselines: [] };

export function singleCommit(source: ReviewSource, reviewed: string): BaselineChoice {
  return { source, baselines: [{ seen: { kind: 'known', commits: [{ reviewed }] } }] };
}

/** Chooses what a pull request is compared with: standing approvals, else dismissed ones, else its merge base. */
export function chooseBaselines(approvals: readonly Baseline[], mergeBase: string | undefined): BaselineChoice {
  const isUsable = ({ seen }: Baseline): boolean => seen.kind !== 'void';
  const standing = approvals.filter(({ approval }) => !approval?.isDismissed);
  if (standing.some(isUsable)) return { source: 'approval', baselines: standing };
  const dismissed = approvals.filter((baseline) => baseline.approval?.isDismissed && isUsable(baseline));
  if (dismissed.length > 0) return { source: 'dismissed-approval', baselines: [...standing, ...dismissed] };
  return { source: 'base', baselines: [...standing, ...(mergeBase ? singleCommit('base', mergeBase).baselines : [])] };
}
