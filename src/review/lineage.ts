import { GuardError } from '../base/guard-error.js';
import { shortId } from '../base/phrases.js';
import type { History } from '../git/history.js';

export interface CommitsToCompare {
  reviewed: string;
  head: string;
  /** The base branch's present tip. */
  base: string | undefined;
  /** The base's tip at the time of the review, if the pull request has since been restacked or retargeted. */
  baseAtReview?: string | undefined;
  /** Whether what is compared is work on top of `head`. That is never in the base, even if `head` is. */
  hasUncommittedWork?: boolean;
}

/** How the merge base has changed since the review. */
export interface BaseMove {
  /** The reviewed commit's merge base. */
  from: string;
  /** The head's merge base. */
  to: string;
  /** It is false if the head was rebuilt on an older commit, or the base was rewritten or replaced. */
  isForward: boolean;
}

/** All that a comparison needs to know of history. */
export interface Lineage extends CommitsToCompare {
  /** Whether the head descends from the reviewed commit. */
  isAncestor: boolean;
  /** The reviewed commit's merge bases. There are none if there is no base, or the head is already in it. */
  forkPoints: string[];
  baseMove?: BaseMove;
}

/** Finds out how the two commits stand to each other and to the base. It throws if no safe comparison is possible. */
export async function traceLineage(history: History, commits: CommitsToCompare): Promise<Lineage> {
  const { reviewed, head, base, baseAtReview } = commits;
  const [isAncestor, forkPoints, headPoints] = await Promise.all([
    reviewed === head || history.isAncestor(reviewed, head),
    base ? history.mergeBases(baseAtReview ?? base, reviewed) : [],
    base ? history.mergeBases(base, head) : ([] as string[]),
  ]);
  const isInBase = headPoints.includes(head) && !commits.hasUncommittedWork;
  if (!base || isInBase) return { ...commits, isAncestor, forkPoints: [] };

  const [from, to] = [forkPoints[0], headPoints[0]];
  if (!from || !to) {
    const stray = shortId(from ? head : reviewed);
    throw new GuardError(`${stray} shares no history with the base. Check that the base is the right one.`);
  }
  const areSame = forkPoints.length === headPoints.length && forkPoints.every((id) => headPoints.includes(id));
  if (areSame && !baseAtReview) return { ...commits, isAncestor, forkPoints };
  if (forkPoints.length > 1 || headPoints.length > 1) {
    throw new GuardError(
      'The history is criss-cross: it has several merge bases, and going by one could hide a change. Update the branch from its base, and review it there.',
    );
  }
  const isForward = !baseAtReview && (await history.isAncestor(from, to));
  return { ...commits, isAncestor, forkPoints, baseMove: { from, to, isForward } };
}

/** Lists the commits whose trees the comparison reads. */
export function commitsOf({ reviewed, head, base, forkPoints, baseMove }: Lineage): string[] {
  return [reviewed, head, ...forkPoints, ...(baseMove && base ? [baseMove.to, base] : [])];
}
