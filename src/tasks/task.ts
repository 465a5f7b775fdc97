import { join } from 'node:path';
import { type Finding, position } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { existingFolder, namesIn, readBounded, statOf } from '../files/disk.js';
import { FolderTree } from '../files/folder-tree.js';
import { Folders, nearest } from '../files/folders.js';
import { type Entry, kindOf, type Tree } from '../files/tree.js';
import { DOCUMENT_LIMIT } from '../json/load.js';
import { parseConfig } from './config.js';
import { DOCUMENTS } from './documents.js';
import { Inventory, type Reading } from './inventory.js';
import type { TaskFolder } from './layout.js';
import { ambiguous, notAFile, type RootPolicy, readPolicy } from './obstacles.js';
import { POLICY_PATH, placesOf, requireTaskId, SIDECAR_NAME, TASKS_PATH, taskKey } from './paths.js';

/** One task, as wep would find it. */
export interface Task {
  inventory: Inventory;
  folder: TaskFolder;
  /** Its root's `blockedReadPatterns`. */
  blocked: readonly string[];
  /** Undefined if it has no sidecar. */
  reading: Reading | undefined;
}

/** The nearest folder that holds `.wep`, at or above `cwd`. */
export function nearestRoot(cwd: string | undefined): string {
  const start = existingFolder(cwd ?? process.cwd());
  const root = nearest(start, (folder) => statOf(join(folder, '.wep')) !== undefined);
  if (root) return root;
  throw new GuardError(`There is no .wep folder at or above ${start}. Run the command inside a wep project.`);
}

/** Opens a task on disk, without Git. Paths are relative to the root. */
export function openTaskOnDisk(root: string, taskId: string): Promise<Task> {
  const entries: Entry[] = [];
  /** Lists what is at a path, and says whether to look inside it. */
  const isFolder = (path: string): boolean => {
    const stats = statOf(`${root}/${path}`);
    if (stats) entries.push({ path, kind: kindOf(stats), id: '' });
    return stats?.isDirectory() ?? false;
  };
  if (isFolder('.wep')) {
    isFolder(POLICY_PATH);
    for (const name of isFolder(TASKS_PATH) ? namesIn(`${root}/${TASKS_PATH}`) : []) {
      const path = `${TASKS_PATH}/${name}`;
      if (placesOf(path)[0]?.taskId !== taskId || !isFolder(path)) continue;
      for (const file of [...DOCUMENTS, SIDECAR_NAME]) isFolder(`${path}/${file}`);
    }
  }
  return openTask(new FolderTree(root, entries), '', taskId);
}

/** Refuses what wep refuses. The configuration's `exclude` has no say over a task that is asked for by name. */
export async function openTask(tree: Tree, root: string, taskId: string): Promise<Task> {
  const task = { root, taskId: requireTaskId(taskId) };
  const prefixes = [taskKey(task), root + POLICY_PATH];
  const inventory = await Inventory.of(tree, { prefixes, config: await parseConfig(undefined) });
  const [folder] = inventory.layout.claimants(task);

  const link = inventory.candidates.find(
    ({ role, entry }) => role === 'link' && `${folder?.path ?? prefixes[0]}/`.startsWith(`${entry.path}/`),
  );
  refuse(link && notAFile(link.entry.path, link.entry.kind));
  if (!folder) throw new GuardError(`${root}${TASKS_PATH} has no folder for ${taskId}. Check the ID, zeros included.`);
  refuse(ambiguous(folder.path, folder, inventory.layout));
  if (folder.entries.some(({ path, kind }) => path === folder.path && kind !== 'folder')) {
    throw new GuardError(`${folder.path} is not a folder. Move it out of ${TASKS_PATH}.`);
  }
  const blocked = patternsOf(inventory.policies.get(root));

  const sidecars = inventory.candidates.filter(
    (candidate) => candidate.role === 'sidecar' && candidate.folder === folder,
  );
  let reading: Reading | undefined;
  for await (reading of inventory.read(sidecars));
  return { inventory, folder, blocked, reading };
}

/** A root's `blockedReadPatterns`, whatever has become of its tasks. */
export function blockedPatternsOnDisk(root: string): readonly string[] {
  const stats = new Folders(root).stat(POLICY_PATH);
  return patternsOf(
    stats && readPolicy(POLICY_PATH, kindOf(stats), readBounded(`${root}/${POLICY_PATH}`, DOCUMENT_LIMIT)),
  );
}

function patternsOf(policy: RootPolicy | undefined): readonly string[] {
  if (policy?.fault) throw refusal(policy.fault);
  return policy?.patterns ?? [];
}

export function refuse(obstacle: Finding | undefined): void {
  if (obstacle) throw refusal(obstacle);
}

function refusal(obstacle: Finding): GuardError {
  return new GuardError(`${obstacle.pointer ? position(obstacle.path, obstacle) : obstacle.path}: ${obstacle.message}`);
}
