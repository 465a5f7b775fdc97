import { plural, series, shortId } from '../base/phrases.js';
import { type Boundary, type Comparison, isChange, isMetadataOnly } from '../review/labels.js';
import type { SetbackName } from '../review/updates.js';
import { printable } from './printable.js';
import type { TextStyle } from './text.js';

export const ONLY_METADATA = 'Only execution metadata changed since the review';

/** Each of these completes a sentence that starts with a task's ID. */
const SETBACKS: Record<SetbackName, string> = {
  blocked: 'is now blocked',
  abandoned: 'was abandoned',
  'validation-failed': 'has a failed test',
  'new-blocker': 'has a new blocker',
  'new-decision': 'needs a new decision',
};

export function setbackSentence(taskId: string, names: readonly SetbackName[]): string {
  // A run is blocked by a blocker, so that need not be said twice.
  const distinct = names.filter((name) => name !== 'new-blocker' || !names.includes('blocked'));
  return `${taskId} ${series(distinct.map((name) => SETBACKS[name]))}.`;
}

/** Prints the result of `current`. */
export function comparisonLines(comparison: Comparison, { locate }: TextStyle = {}): string[] {
  const name = (id: string): string => (/^[0-9a-f]+$/.test(id) ? shortId(id) : id);
  const { reviewed, head, base, filesToReview, tasks, notes } = comparison;
  const changedTasks = tasks.filter(({ executionMetadata }) => isChange(executionMetadata));
  const withBadNews = tasks.filter(({ setbacks }) => setbacks.length > 0);
  return [
    headline(comparison),
    ...filesToReview.map((path) => `  ${locate?.(path) ?? path}`),
    ...withBadNews.map(({ taskId, setbacks }) => `Setback since the review: ${setbackSentence(taskId, setbacks)}`),
    '',
    `Compared:            ${name(reviewed)} with ${name(head)}${base ? `, on the base ${shortId(base)}` : ''}`,
    `Workspace status:    ${comparison.status}`,
    `Review boundary:     ${comparison.reviewBoundary}`,
    `Change kind:         ${comparison.changeKind}`,
    `Execution metadata:  ${comparison.executionMetadata}`,
    ...changedTasks.map(
      (task) => `  ${task.taskId}: ${task.executionMetadata}${task.reviewed ? '' : ' (not a reviewed task)'}`,
    ),
    ...notes,
  ].map(printable);
}

function headline(boundary: Boundary): string {
  if (isMetadataOnly(boundary)) return `${ONLY_METADATA}.`;
  if (boundary.reviewBoundary === 'CURRENT') return 'Nothing changed since the review.';
  if (boundary.changeKind === 'BASE_UPDATE') return 'The reviewed change is the same, on another commit of the base.';
  return `${plural(boundary.filesToReview.length, 'file')} to review.`;
}
