import { GuardError } from '../base/guard-error.js';
import { shortId } from '../base/phrases.js';
import type { History } from '../git/history.js';

export interface Commits {
  reviewed: string;
  head: string;
  /** The base branch's present tip. */
  base: string | undefined;
}

/** All that a comparison needs to know of history. */
export interface Lineage extends Commits {
  isAncestor: boolean;
  /** The reviewed commit's merge bases; none if the base has no say. */
  forkPoints: string[];
  /** The head's merge base, if it is another. */
  movedTo?: string;
}

export async function trace(history: History, commits: Commits): Promise<Lineage> {
  const { reviewed, head, base } = commits;
  const mergeBases = async (commit: string): Promise<string[]> => (base ? history.mergeBases(base, commit) : []);
  const [isAncestor, forkPoints, headPoints] = await Promise.all([
    reviewed === head || history.isAncestor(reviewed, head),
    mergeBases(reviewed),
    mergeBases(head),
  ]);
  if (!base || headPoints.includes(head)) return { ...commits, isAncestor, forkPoints: [] };

  if (forkPoints.length === 0 || headPoints.length === 0) {
    const stray = shortId(forkPoints.length === 0 ? reviewed : head);
    throw new GuardError(`${stray} shares no history with the base. Check that the base is the right one.`);
  }
  if (forkPoints.length === headPoints.length && forkPoints.every((id) => headPoints.includes(id))) {
    return { ...commits, isAncestor, forkPoints };
  }
  if (forkPoints.length > 1 || headPoints.length > 1) {
    throw new GuardError(
      'The history is criss-cross: it has several merge bases, and going by one could hide a change. Update the branch from its base, and review it there.',
    );
  }
  return { ...commits, isAncestor, forkPoints, movedTo: headPoints[0] };
}

/** The commits whose trees the comparison reads. */
export function commitsOf({ reviewed, head, forkPoints, movedTo }: Lineage): string[] {
  return [reviewed, head, ...forkPoints, ...(movedTo ? [movedTo] : [])];
}
