import { grouped, nameSome, plural, tally } from '../../base/phrases.js';
import type { SidecarState } from '../../check/result.js';
import type { Validation } from '../../digests/validation.js';
import { isReviewed, setbacksOf } from '../../review/assessment.js';
import type { RecordUpdate } from '../../review/updates.js';
import { tasksAround } from '../../tasks/paths.js';
import type { Outcome } from '../outcome.js';
import { code, fitted, folded, link, prose, type Room, row, SIGNS, table } from './html.js';
import { fileUrl } from './links.js';

const TASKS_IN_SIGHT = 8;
const LINKS_PER_LIST = 10;
const NOTHING = '–';

const TESTS: Record<Validation, string> = {
  current: `${SIGNS.done} Passed on this code`,
  stale: `${SIGNS.warn} Passed on other code`,
  failed: `${SIGNS.stop} Failed`,
  'not-run': 'Not run',
  undeclared: 'None declared',
  'not-applicable': 'None apply',
  unchecked: NOTHING,
};

/** Renders a row for each changed task: what happened to it, whether its tests are about this code, and what it needs. */
export function tasksTable(outcome: Outcome, room: Room): string | undefined {
  const { check, review } = outcome;
  const updates = review.chosen?.updates;
  const tasks = check.sidecars.filter(({ changed, taskId, path }) => taskId && (changed || updates?.has(path)));
  if (tasks.length === 0) return undefined;
  const ids = tasks.map(({ taskId }) => taskId);
  const sharesIds = new Set(ids).size < ids.length;

  const withBadNews = new Set(setbacksOf(review).map(({ path }) => path));
  const urgency = (task: SidecarState): number =>
    [
      task.status !== 'valid',
      withBadNews.has(task.path),
      task.validation === 'failed' || task.validation === 'stale',
      needsOf(outcome, task).length > 0,
      updates?.has(task.path),
      true,
    ].indexOf(true);
  const sorted = tasks.map((task) => ({ task, rank: urgency(task) })).sort((a, b) => a.rank - b.rank);

  const headings = table('Task', isReviewed(review.source) ? 'Since the review' : 'State', 'Tests', 'Needs');
  const render = (some: typeof sorted): string =>
    fitted(some, room, headings, ({ task }) => taskRow(outcome, task, sharesIds));
  const [inSight, rest] = [sorted.slice(0, TASKS_IN_SIGHT), sorted.slice(TASKS_IN_SIGHT)];
  return [
    `<h4>Tasks (${grouped(tasks.length)}${rest.length > 0 ? `: ${countsByState(tasks)}` : ''})</h4>`,
    render(inSight),
    ...(rest.length > 0 ? [folded(plural(rest.length, 'more task'), render(rest))] : []),
  ].join('\n');
}

function countsByState(tasks: readonly SidecarState[]): string {
  return tally(tasks.map(({ status, executionState }) => (status === 'valid' ? executionState : 'broken')));
}

/** Names the reviewed tasks whose sidecars are gone. They have no row, and may have held bad news. */
export function deletedSidecars({ check, review }: Outcome): string | undefined {
  if (!isReviewed(review.source)) return undefined;
  const present = new Set(check.sidecars.map(({ path }) => path));
  const deleted = (review.chosen?.boundary?.tasks ?? []).filter(
    ({ path, executionMetadata }) => executionMetadata === 'REMOVED' && !present.has(path),
  );
  if (deleted.length === 0) return undefined;
  const names = nameSome(deleted.map(({ taskId }) => code(taskId)));
  return `<p>${SIGNS.warn} The sidecar of ${names} was deleted or moved after the review.</p>`;
}

function taskRow(outcome: Outcome, task: SidecarState, showsRoot: boolean): string {
  const { path, taskId, status } = task;
  const root = showsRoot && tasksAround(path).at(-1)?.root;
  const name = link(fileUrl(outcome, path), code(taskId ?? '')) + (root ? ` in ${code(root)}` : '');
  if (status !== 'valid') return row(name, `${SIGNS.stop} The sidecar is broken`, NOTHING, NOTHING);
  const { chosen, source } = outcome.review;
  const progress = progressOf(task, chosen?.updates?.get(path), isReviewed(source) && !!chosen?.updates);
  return row(name, progress, testsOf(task), needsOf(outcome, task).join('<br>') || NOTHING);
}

function progressOf({ executionState }: SidecarState, update: RecordUpdate | undefined, wasReviewed: boolean): string {
  const state = executionState === 'unknown' ? 'No run yet' : code(executionState);
  const { stateBefore, newNotes = 0 } = update ?? {};
  const notes = newNotes > 0 ? `, ${plural(newNotes, 'new note')}` : '';
  if (stateBefore && stateBefore !== executionState) return `${code(stateBefore)} to ${state}${notes}`;
  if (wasReviewed && !update) return `${state}, unchanged`;
  if (wasReviewed && !stateBefore) return `New, ${state}${notes}`;
  return state + notes;
}

function testsOf({ validation, validationCause }: SidecarState): string {
  return validationCause ? `${SIGNS.unknown} Not checked. ${prose(validationCause.slice(0, 300))}` : TESTS[validation];
}

/** Each blocker and decision is a link to its line, since its text is not ours to print. */
function needsOf(outcome: Outcome, { path, executionState }: SidecarState): string[] {
  const { attempts, blockerLines = [], decisionLines = [] } = outcome.check.details.get(path) ?? {};
  const linked = (label: string, lines: readonly number[]): string | false => {
    const links = lines.slice(0, LINKS_PER_LIST).map((line) => link(fileUrl(outcome, path, line), `line ${line}`));
    const rest = lines.length > links.length ? ` and ${lines.length - links.length} more` : '';
    return lines.length > 0 && `${label}: ${links.join(', ')}${rest}`;
  };
  const { consumed, limit } = attempts ?? { consumed: 0, limit: 1 };
  const isUsedUp = typeof consumed === 'number' && consumed >= limit && executionState !== 'completed';
  const isOver = typeof consumed === 'number' && consumed > limit;
  return [
    linked(`🚧 Help with ${plural(blockerLines.length, 'blocker')}`, blockerLines),
    linked(`🙋 ${plural(decisionLines.length, 'decision')} from you`, decisionLines),
    (isOver || isUsedUp) && `${SIGNS.warn} ${isOver ? 'Over budget' : 'No attempt left'}: ${consumed} of ${limit} used`,
  ].filter((need) => need !== false);
}
