import type { Finding } from '../base/finding.js';
import type { Change, Tree } from '../files/tree.js';
import { foldersAddedOrRemoved } from '../tasks/impact.js';
import type { Inventory } from '../tasks/inventory.js';
import { Layout, type TaskFolder } from '../tasks/layout.js';
import { duplicateTask } from '../tasks/obstacles.js';
import { folderName, sidecarOf, taskKey } from '../tasks/paths.js';

/**
 * Task folders that the changes add, and whose ID the base's tip has under another name. Each tree is
 * sound by itself, and the merge will not be. wep numbers tasks upwards, so two branches often pick the same.
 */
export async function collisions(inventory: Inventory, changes: readonly Change[], baseTip: Tree): Promise<Finding[]> {
  const { layout, config } = inventory;
  const moved = foldersAddedOrRemoved(changes, layout);
  const added = moved.flatMap(({ path }) => layout.folders.get(path) ?? []);
  if (added.length === 0) return [];

  const base = new Layout(await baseTip.list(added.map(taskKey)));
  // A folder that the changes remove or rename does not survive the merge.
  const ownFolders = new Set(moved.map(({ path }) => path));
  return added.flatMap((folder) => {
    const rival = base.claimants(folder).find(({ path }) => !ownFolders.has(path));
    if (!rival || ![folder, rival].some(hasSidecar)) return [];
    const path = hasSidecar(folder) ? sidecarOf(folder) : (folder.entries[0]?.path ?? folder.path);
    if (config.excludes(path)) return [];
    return duplicateTask(path, `The base branch already has ${folder.taskId}, as ${folderName(rival)}.`);
  });
}

function hasSidecar(folder: TaskFolder): boolean {
  return folder.entries.some(({ path }) => path === sidecarOf(folder));
}
