import type { Change, Tree } from '../files/tree.js';
import type { Catalog } from './catalog.js';
import { foldersAddedOrRemoved } from './changes.js';
import { Layout, type TaskFolder } from './layout.js';
import { duplicateTask } from './obstacles.js';
import { folderName, pathspecsUnder, sidecarOf, taskKey } from './paths.js';

/**
 * Adds to a branch's catalog each task folder that the branch created, and whose ID the base's tip has under another
 * name. Each tree is sound by itself, but their merge will not be. Tasks are numbered upwards, so two branches often
 * pick the same number. `changes` lead from the merge base to the branch.
 */
export async function withClashes(catalog: Catalog, changes: readonly Change[], baseTip: Tree): Promise<Catalog> {
  const { layout, config } = catalog;
  const addedOrRemoved = foldersAddedOrRemoved(changes, layout);
  const added = addedOrRemoved.flatMap(({ path }) => layout.folders.get(path) ?? []);
  if (added.length === 0) return catalog;

  const base = new Layout(await baseTip.list(pathspecsUnder(added.map(taskKey))));
  // A folder that the branch removes or renames does not survive the merge.
  const ownFolders = new Set(addedOrRemoved.map(({ path }) => path));
  const findings = added.flatMap((folder) => {
    const rival = base.foldersOf(folder).find(({ path }) => !ownFolders.has(path));
    if (!rival || ![folder, rival].some(hasSidecar)) return [];
    const path = hasSidecar(folder) ? sidecarOf(folder) : (folder.entries[0]?.path ?? folder.path);
    if (config.excludes(path)) return [];
    return duplicateTask(path, folder, `The base branch already has ${folder.taskId}, as ${folderName(rival)}.`);
  });
  return { ...catalog, clashes: new Map(findings.map((found) => [found.path, found])) };
}

function hasSidecar(folder: TaskFolder): boolean {
  return folder.entries.some(({ path }) => path === sidecarOf(folder));
}
