import type { Boundary } from './labels.js';
import type { RecordUpdate, Setback } from './updates.js';

/** `input` stands for the action's `reviewed-ref`. */
export type ReviewSource = 'input' | 'approval' | 'dismissed-approval' | 'base' | 'previous-push' | 'none';

export interface TaskSetback extends Setback {
  taskId: string;
  /** The path of the task's sidecar. */
  path: string;
}

/** How one approval, or another commit that counts as reviewed, stands against the head. */
export interface Assessment {
  approval?: { id: string; reviewer: string };
  commit: string | undefined;
  /** `void` is for an approval on another base. For `unknown`, the review's `cause` says why. */
  state: 'fresh' | 'stale' | 'void' | 'unknown';
  /** Whether it no longer counts on GitHub. */
  dismissed: boolean;
  /** GitHub seems to have re-pointed the approval, and `commit` is only a guess at what the reviewer saw. */
  isGuess?: boolean;
  boundary?: Boundary;
  /** Only the head's conflicts with its new base are left to review, and restacking may settle them. */
  awaitsRestack?: boolean;
  /** How the merge base has moved since, if it has. */
  baseMove?: 'forward' | 'backward' | 'restacked' | undefined;
  /** How each sidecar that differs has changed, by path. */
  updates?: ReadonlyMap<string, RecordUpdate>;
  setbacks: TaskSetback[];
}

/** Where a pull request or a push stands with its reviewers. */
export interface Review {
  source: ReviewSource;
  /** The assessment that the labels are taken from. */
  chosen: Assessment | undefined;
  approvals: Assessment[];
  /** Why the labels are `UNKNOWN`, if something went wrong. */
  cause: string | undefined;
}

/** Whether a person or a system has reviewed the commit that the head is compared with. */
export function isReviewed(source: ReviewSource): boolean {
  return source === 'input' || source === 'approval' || source === 'dismissed-approval';
}

/** Lists the approvals that GitHub counts and that do not cover the head. */
export function outOfDate({ approvals }: Review): Assessment[] {
  return approvals.filter(({ state, dismissed }) => !dismissed && (state === 'stale' || state === 'void'));
}

/** Lists each setback that any reviewer has yet to see, once. */
export function setbacksOf({ chosen, approvals }: Review): TaskSetback[] {
  const all = [...approvals.filter(({ dismissed }) => !dismissed), ...(chosen ? [chosen] : [])];
  const keyed = all.flatMap(({ setbacks }) => setbacks).map((s) => [`${s.line}:${s.column}:${s.path}`, s] as const);
  return [...new Map(keyed).values()];
}

export function reviewersOf(approvals: readonly Assessment[]): string[] {
  return approvals.flatMap(({ approval }) => approval?.reviewer ?? []);
}
