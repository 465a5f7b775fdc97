import type { Change } from '../files/tree.js';
import type { Layout } from './layout.js';
import { POLICY_PATH, rootOf, type TaskRef, taskKey, tasksAround } from './paths.js';

/** Takes the changes from each parent of a commit, and keeps the paths that differ from every parent. */
export function commonChanges([first = [], ...others]: readonly Change[][]): Change[] {
  const paths = others.map((changes) => new Set(changes.map(({ path }) => path)));
  return first.filter(({ path }) => paths.every((other) => other.has(path)));
}

/** Returns the task folders that these paths lie in, by path. */
export function touchedFolders(files: readonly { path: string }[]): Map<string, TaskRef> {
  const folders = new Map<string, TaskRef>();
  for (const { path } of files) for (const task of tasksAround(path)) folders.set(task.path, task);
  return folders;
}

/** Lists the task folders that the changes created or deleted. `layout` is that of the tree after them. */
export function foldersAddedOrRemoved(changes: readonly Change[], layout: Layout): TaskRef[] {
  const added = new Set(changes.filter(({ before }) => !before).map(({ path }) => path));
  const hadFiles = touchedFolders(changes.filter(({ before }) => before));
  return [...touchedFolders(changes).values()].filter(({ path }) => {
    const now = layout.folders.get(path);
    return !now || (!hadFiles.has(path) && now.entries.every((entry) => added.has(entry.path)));
  });
}

/**
 * Returns a test of whether the changes affect a sidecar. They do if it, anything else in its folder, its root's
 * policy, or the set of folders with its task's ID differs from every parent.
 */
export function affectedBy(
  perParent: readonly Change[][],
  layout: Layout,
): (path: string, task: TaskRef | undefined) => boolean {
  const changes = commonChanges(perParent);
  const paths = new Set(changes.map(({ path }) => path));
  const folders = touchedFolders(changes);
  const policyRoots = new Set(changes.map(({ path }) => rootOf(path, POLICY_PATH)));
  const addedOrRemovedIds = perParent.map((list) => new Set(foldersAddedOrRemoved(list, layout).map(taskKey)));
  return (path, task) =>
    paths.has(path) ||
    (task !== undefined &&
      (folders.has(task.path) ||
        policyRoots.has(task.root) ||
        addedOrRemovedIds.every((keys) => keys.has(taskKey(task)))));
}
