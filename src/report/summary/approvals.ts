import { plural } from '../../base/phrases.js';
import type { Assessment } from '../../review/assessment.js';
import type { Outcome } from '../outcome.js';
import { code, fitted, LIST, link, type Room, row, SIGNS, section, table } from './html.js';
import { commitLink, diffUrl } from './links.js';

const FILES_IN_SIGHT = 15;

const SAME_CHANGE: Record<NonNullable<Assessment['baseMove']>, string> = {
  forward: 'The same change on a newer base',
  backward: 'The same change on an older or rewritten base',
  restacked: 'The same change, after the stack below it moved',
};

/** Renders a row for each approval, with what has changed since. */
export function approvalsTable(outcome: Outcome, room: Room): string | undefined {
  const { approvals } = outcome.review;
  if (approvals.length === 0) return undefined;
  return fitted(approvals, room, table('Approved by', 'At', 'Since then'), (assessment) =>
    row(
      code(assessment.approval?.reviewer ?? ''),
      commitLink(outcome, assessment.commit),
      sinceThen(outcome, assessment),
    ),
  );
}

export function filesToReview(outcome: Outcome, room: Room): string | undefined {
  const { chosen } = outcome.review;
  const files = chosen?.boundary?.filesToReview ?? [];
  if (!chosen || files.length === 0) return undefined;
  const list = fitted(files, room, LIST, (path) => `<li>${link(diffUrl(outcome, chosen, path), code(path))}</li>`);
  return section(outcome.pullRequest ? 'Files to review' : 'Files changed', files.length, FILES_IN_SIGHT, list);
}

function sinceThen(outcome: Outcome, assessment: Assessment): string {
  const { state, boundary, baseMove, dismissed, isGuess, setbacks } = assessment;
  const note = dismissed ? ' (dismissed)' : '';
  if (state === 'void') return `${SIGNS.read} The base branch was changed${note}`;
  if (!boundary) return `${SIGNS.unknown} Could not be compared`;
  if (isGuess) return `${SIGNS.read} A later push hid which commit was approved${note}`;
  const what = {
    NO_CHANGE: 'No change',
    METADATA_ONLY: 'Only execution metadata',
    BASE_UPDATE: SAME_CHANGE[baseMove ?? 'forward'],
    REWORK: link(diffUrl(outcome, assessment), `${plural(boundary.filesToReview.length, 'file')} to review`),
  }[boundary.changeKind];
  if (setbacks.length > 0) return `${SIGNS.warn} ${what}, with a setback${note}`;
  return `${state === 'fresh' && !dismissed ? SIGNS.done : SIGNS.read} ${what}${note}`;
}
