import type { CheckResult } from '../check/result.js';
import type { ReviewSource } from '../review/assessment.js';
import type { BoundaryResult } from '../review/boundary.js';
import type { Lineage } from '../review/lineage.js';
import type { Approval } from './decide/approvals.js';
import type { Seen, SeenCommit } from './decide/seen.js';
import type { RunTarget } from './github/target.js';

// This is the plain data that `collect` hands to `decide`.

/** Something that counts as a review: an approval, the `reviewed-ref` input, the merge base or the previous push. */
export interface Baseline {
  approval?: Approval;
  seen: Seen;
}

/** What the head is compared with, and where that comes from. */
export interface BaselineChoice {
  source: ReviewSource;
  baselines: Baseline[];
}

export interface Compared extends BoundaryResult {
  lineage: Lineage;
}

/** What is known of one pull request, push or commit. */
export interface TargetFacts extends BaselineChoice {
  target: RunTarget;
  check: CheckResult;
  /** The comparisons that could be made, by `comparisonKey`. */
  comparisons: ReadonlyMap<string, Compared>;
  /** The first thing that could not be found out. The review state is then unknown. */
  failure: string | undefined;
}

export interface Facts {
  /** The target that the run reports on. */
  own: TargetFacts;
  /** The other open pull requests that share a head with it, each with its facts or the reason why there are none. */
  others: (TargetFacts | { target: RunTarget; failure: string })[];
}

export function comparisonKey({ reviewed, baseAtReview }: SeenCommit): string {
  return `${reviewed} ${baseAtReview ?? ''}`;
}

export function commitsSeen({ seen }: Baseline): SeenCommit[] {
  return 'commits' in seen ? seen.commits : [];
}
