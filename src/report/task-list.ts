import { basename } from 'node:path/posix';
import { grouped, plural } from '../base/phrases.js';
import { isBroken, type TaskRow } from '../writer/list.js';
import { printable } from './printable.js';

const HEADINGS = ['ID', 'STATE', 'ATTEMPTS', 'BLOCKERS', 'DECISIONS', 'FOLDER'];

/** A table of tasks. The folder comes last, so that a long name moves no other column. */
export function taskTable(tasks: readonly TaskRow[]): string[] {
  const rows = [HEADINGS, ...tasks.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  return tasks.length > 1 ? [...lines, '', ...totals(tasks)] : lines;
}

function cellsOf(task: TaskRow): string[] {
  const { taskId, path, consumed, limit, blockers, decisions } = task;
  const attempts = limit === null ? '-' : `${consumed === 'unknown' ? '?' : consumed}/${limit}`;
  return [
    taskId,
    labelOf(task),
    attempts,
    String(blockers || '-'),
    String(decisions || '-'),
    printable(basename(path)),
  ];
}

function labelOf(task: TaskRow): string {
  if (isBroken(task)) return task.status;
  return task.state === 'unknown' ? 'no-run' : task.state;
}

/** The end of a long list is what stays on the screen, so the totals go there. */
function totals(tasks: readonly TaskRow[]): string[] {
  const counts = new Map<string, number>();
  for (const label of tasks.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const byState = [...counts].sort(([, a], [, b]) => b - a).map(([label, count]) => `${grouped(count)} ${label}`);
  const broken = tasks.filter(isBroken).length;
  return [
    `${plural(tasks.length, 'task')}: ${byState.join(', ')}.`,
    ...(broken > 0 ? [`${plural(broken, 'task')} cannot be read. Run continuation-guard check to see why.`] : []),
  ];
}
