import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted, series } from '../base/phrases.js';
import { taskCommand } from '../base/refusal.js';
import { existingFolder, namesIn, statOf } from '../files/disk.js';
import { Folders, nearest } from '../files/folders.js';
import { TASKS_PATH, type TaskRef, tasksAround } from '../tasks/paths.js';

export interface TaskOptions {
  /** The root is the nearest folder at or above this one that holds `.wep`, inside the repository. */
  cwd?: string | undefined;
}

/** A task's ID, such as `TASK-007` in any letter case, or only its number. */
export type TaskId = string | number;

/** Returns the nearest folder that holds `.wep`. It does not look above the repository, and does not start Git. */
export function findRoot(cwd: string | undefined): string | undefined {
  const holds = (folder: string, name: string): boolean => statOf(join(folder, name)) !== undefined;
  const found = nearest(
    existingFolder(cwd ?? process.cwd()),
    (folder) => holds(folder, '.wep') || holds(folder, '.git'),
  );
  if (!found || !holds(found, '.wep')) return undefined;
  const state = new Folders(found).above(`${TASKS_PATH}/TASK`);
  if (state === 'folder' || state === 'absent') return found;
  throw new GuardError(`.wep or ${TASKS_PATH} in ${found} is a ${state}. Put a real folder in its place.`);
}

/** Lists the entries of a root's `.wep/tasks` that are named like tasks. Their paths are relative to the root. */
export function tasksIn(root: string): TaskRef[] {
  const folder = `${root}/${TASKS_PATH}`;
  return statOf(folder)?.isDirectory() ? namesIn(folder).flatMap((name) => tasksAround(`${TASKS_PATH}/${name}`)) : [];
}

/** A number can have more digits than a double holds. */
export function numberOf({ taskId }: { taskId: string }): bigint {
  return BigInt(taskId.slice('TASK-'.length));
}

/** Finds the task that a user named. */
export function locateTask(id: TaskId, cwd: string | undefined): { root: string; taskId: string } {
  const name = String(id).toUpperCase();
  const [, prefix, digits] = /^(TASK-)?(\d+)$/.exec(name) ?? [];
  if (!digits) throw new GuardError('The first argument is not a task ID. Write it as TASK-007, or as 7.');
  const root = findRoot(cwd);
  if (!root) throw new GuardError(`There is no .wep folder here. Run ${taskCommand('create TITLE')} to make a task.`);

  const sameNumber = tasksIn(root).filter((task) => numberOf(task) === BigInt(digits));
  const ids = [...new Set(sameNumber.map(({ taskId }) => taskId))].sort();
  const [taskId, other] = prefix ? ids.filter((candidate) => candidate === name) : ids;
  if (other) throw new GuardError(`${digits} could mean ${series(ids, 'or')}. Write the whole ID.`);
  if (taskId) return { root, taskId };
  const remedy = ids[0] ? `Did you mean ${ids[0]}?` : `Run ${taskCommand('list --all')} to see the tasks.`;
  throw new GuardError(`There is no task ${name} in ${quoted(join(root, TASKS_PATH))}. ${remedy}`);
}
