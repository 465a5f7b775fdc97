import type { Boundary } from './labels.js';

export type ReviewSource = 'input' | 'approval' | 'dismissed-approval' | 'base' | 'previous-push' | 'none';

/** Something that counts as a review, held against the head. */
export interface Judged {
  /** Absent unless it is an approval. */
  approval?: { id: string; reviewer: string };
  commit: string | undefined;
  /** `void`: the base was changed after it. `unknown`: see the review's `cause`. */
  /** Whether the head has another merge base than this commit. */
  hasBaseMoved?: boolean;
  state: 'fresh' | 'stale' | 'void' | 'unknown';
  boundary?: Boundary;
  /** Whether it no longer counts on GitHub. */
  dismissed?: boolean;
}

/** Where a pull request or a push stands with its reviewers. */
export interface Review {
  source: ReviewSource;
  /** The one that the labels are taken from. */
  chosen: Judged | undefined;
  approvals: Judged[];
  /** Why the labels are `UNKNOWN`, if something went wrong. */
  cause: string | undefined;
}

/** The approvals that GitHub counts and that do not cover the head. */
export function outOfDate({ approvals }: Review): Judged[] {
  return approvals.filter(({ state, dismissed }) => !dismissed && (state === 'stale' || state === 'void'));
}

export function reviewersOf(approvals: readonly Judged[]): string[] {
  return approvals.flatMap(({ approval }) => approval?.reviewer ?? []);
}
