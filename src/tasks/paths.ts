import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import type { Identity } from '../sidecar/relations.js';

// This file alone says which paths are ours. hooks/continuation-guard.sh asks Git for them before Node is started.

export const SIDECAR_NAME = 'continuation.json';
export const CONFIG_PATH = '.continuation-guard.json';

// These are relative to a root, which is any folder that holds `.wep`.
export const TASKS_PATH = '.wep/tasks';
export const POLICY_PATH = '.wep/policy.json';
export const WEP_CONFIG_PATH = '.wep/config.json';
const LOCAL_FOLDERS = ['.embraion/state', '.claude-tdd-pro/agent-continuations', '.wep/local'];

/** A task's documents, in the order that its digest takes them. */
export const DOCUMENTS: readonly string[] = [
  'task.md',
  'context.md',
  'plan.md',
  'acceptance-criteria.md',
  'review-checklist.md',
];

/** These match every path that is ours, and a few more. Git is faster with three broad patterns than many exact ones. */
export const RECORD_PATHSPECS: readonly string[] = ['*.wep*', ':(icase)*continuation*', '*.embraion/state/*'];

/** This matches every file that is named like a sidecar or like a copy of one. */
export const SIDECAR_PATHSPECS: readonly string[] = [':(icase)*continuation*json*'];

/** With more pathspecs than this, Git is quicker with `RECORD_PATHSPECS`. */
const MOST_PATHSPECS = 32;

/** An entry of `.wep/tasks` that is named like a task. */
export interface TaskRef {
  /** The folder that holds `.wep`. It is empty, or ends in `/`. */
  root: string;
  taskId: string;
  /** The task folder's path from the repository root. */
  path: string;
}

export type TaskIdInRoot = Pick<TaskRef, 'root' | 'taskId'>;

const TASK_FOLDER = /(?<=^|\/)\.wep\/tasks\/(TASK-\d+)(?:-[^/]*)?(?=\/|$)/g;

/** Lists the task folders that a path is or lies in, outermost first. A task can hold another root. */
export function tasksAround(path: string): TaskRef[] {
  const tasks: TaskRef[] = [];
  for (let match = TASK_FOLDER.exec(path); match; match = TASK_FOLDER.exec(path)) {
    tasks.push({
      root: path.slice(0, match.index),
      taskId: match[1] as string,
      path: path.slice(0, TASK_FOLDER.lastIndex),
    });
  }
  return tasks;
}

export function sidecarOf(task: TaskRef): string {
  return `${task.path}/${SIDECAR_NAME}`;
}

export function identityOf(task: TaskRef): Identity {
  return { path: sidecarOf(task), taskId: task.taskId, capsulePath: task.path.slice(task.root.length) };
}

/** Returns the task folder that holds a path directly, and the path's name in it. */
function inTaskFolder(path: string): { task: TaskRef; name: string } | undefined {
  const task = tasksAround(path).at(-1);
  const name = task && path.slice(task.path.length + 1);
  return task && name && !name.includes('/') ? { task, name } : undefined;
}

export function taskOfSidecar(path: string): TaskRef | undefined {
  const file = path.endsWith(SIDECAR_NAME) ? inTaskFolder(path) : undefined;
  return file?.name === SIDECAR_NAME ? file.task : undefined;
}

/** Whether a path is a task's sidecar or one of its five documents. */
export function isTaskFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return (name === SIDECAR_NAME || DOCUMENTS.includes(name)) && inTaskFolder(path) !== undefined;
}

/** Whether a file has a sidecar's name, in any letter case and in any folder. */
export function hasSidecarName(path: string): boolean {
  return /(?:^|\/)continuation\.json$/i.test(path);
}

/** Editors and merge tools leave copies beside a sidecar, such as `continuation.json.orig`. */
export function isSidecarCopy(path: string): boolean {
  return !hasSidecarName(path) && /continuation.*\.json/i.test(inTaskFolder(path)?.name ?? '');
}

/** Whether a path is the configuration, or one of the two settings files of a root. */
export function isSettingsFile(path: string): boolean {
  return path === CONFIG_PATH || [POLICY_PATH, WEP_CONFIG_PATH].some((name) => `/${path}`.endsWith(`/${name}`));
}

/** Returns the folder of machine-local records that a path lies in. */
export function localFolderOf(path: string): string | undefined {
  return LOCAL_FOLDERS.find((folder) => path.includes(folder) && `/${path}`.includes(`/${folder}/`));
}

/** Returns a key that all folders with one ID in one root share. It is a prefix of each one's path. */
export function taskKey({ root, taskId }: TaskIdInRoot): string {
  return `${root}${TASKS_PATH}/${taskId}`;
}

export function folderName(task: TaskRef): string {
  return task.path.slice(task.root.length + TASKS_PATH.length + 1);
}

/** Returns what follows the ID in a task folder's name. It stays the same when the task is renumbered. */
export function slugOf(task: TaskRef): string {
  return folderName(task).slice(task.taskId.length);
}

/** Returns what stands before `inner` in a path. For example, `rootOf('a/.wep/tasks/x', '.wep/tasks')` is `'a/'`. */
export function rootOf(path: string, inner: string): string | undefined {
  const index = `/${path}/`.lastIndexOf(`/${inner}/`);
  return index < 0 ? undefined : path.slice(0, index);
}

/** Lists the folders that could be the root of a path, nearest first. */
export function possibleRoots(path: string): string[] {
  return ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))].reverse();
}

/** Returns pathspecs for every path that starts with one of the prefixes, and for the settings that apply to those. */
export function pathspecsUnder(prefixes: readonly string[]): readonly string[] {
  const roots = new Set(prefixes.flatMap((prefix) => possibleRoots(prefix.replace(/\.wep\/tasks\/[^/]*$/, ''))));
  const settings = [...roots].flatMap((root) => [root + POLICY_PATH, root + WEP_CONFIG_PATH]);
  const paths = [...new Set([...prefixes, ...settings, CONFIG_PATH])];
  // Other characters may have a meaning in a pathspec, or may not survive as an argument.
  const isNarrow = paths.length <= MOST_PATHSPECS && paths.every((path) => /^[\w ./-]+$/.test(path));
  return isNarrow ? paths.map((path) => `${path}*`) : RECORD_PATHSPECS;
}

/** Returns pathspecs for all that is needed to validate the sidecars which a change to these paths can affect. */
export function pathspecsAround(files: readonly { path: string }[]): readonly string[] {
  const keys = new Set<string>();
  for (const { path } of files) {
    const tasks = tasksAround(path);
    for (const task of tasks) keys.add(taskKey(task));
    const affectsAny = path === CONFIG_PATH || hasSidecarName(path) || /\.wep(?:$|\/tasks|\/policy\.json)/.test(path);
    if (tasks.length === 0 && affectsAny) return RECORD_PATHSPECS;
  }
  return pathspecsUnder([...keys]);
}

export function isTaskId(text: string): boolean {
  return /^TASK-\d+$/.test(text);
}

export function requireTaskId(taskId: string): string {
  if (isTaskId(taskId)) return taskId;
  throw new GuardError(`${quoted(taskId)} is not a task ID. Write TASK- and digits, as in TASK-001.`);
}
