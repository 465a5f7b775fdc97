import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';

export const SIDECAR_NAME = 'continuation.json';
export const TASKS_PATH = '.wep/tasks';
export const POLICY_PATH = '.wep/policy.json';

/** An entry of `.wep/tasks` that is named like a task. */
export interface Place {
  /** The folder that holds `.wep`: empty, or ending in `/`. */
  root: string;
  taskId: string;
  /** From the repository root. */
  path: string;
}

const TASK_FOLDER = /(?<=^|\/)\.wep\/tasks\/(TASK-\d+)(?:-[^/]*)?(?=\/|$)/g;

/** The task folders that a path is or lies in, outermost first. A task can hold another root. */
export function placesOf(path: string): Place[] {
  const places: Place[] = [];
  for (let match = TASK_FOLDER.exec(path); match; match = TASK_FOLDER.exec(path)) {
    places.push({
      root: path.slice(0, match.index),
      taskId: match[1] as string,
      path: path.slice(0, TASK_FOLDER.lastIndex),
    });
  }
  return places;
}

export function sidecarOf(place: Place): string {
  return `${place.path}/${SIDECAR_NAME}`;
}

/** The task folder whose sidecar this path is. */
export function placeOfSidecar(path: string): Place | undefined {
  const place = placesOf(path).at(-1);
  return place && sidecarOf(place) === path ? place : undefined;
}

/** The same for all folders that claim one ID in one root, and a prefix of each one's path. */
export function taskKey({ root, taskId }: Pick<Place, 'root' | 'taskId'>): string {
  return `${root}${TASKS_PATH}/${taskId}`;
}

export function folderName(place: Place): string {
  return place.path.slice(place.root.length + TASKS_PATH.length + 1);
}

/** The root of a path that is `inner`, or lies in it. */
export function rootOf(path: string, inner: string): string | undefined {
  const index = `/${path}/`.lastIndexOf(`/${inner}/`);
  return index < 0 ? undefined : path.slice(0, index);
}

export function isTaskId(text: string): boolean {
  return /^TASK-\d+$/.test(text);
}

export function requireTaskId(taskId: string): string {
  if (isTaskId(taskId)) return taskId;
  throw new GuardError(`${quoted(taskId)} is not a task ID. Write TASK- and digits, as in TASK-001.`);
}
