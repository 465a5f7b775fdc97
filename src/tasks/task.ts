import { join } from 'node:path';
import { position, type StructuralFinding } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { existingFolder, namesIn, statOf } from '../files/disk.js';
import { FolderTree } from '../files/folder-tree.js';
import { nearest } from '../files/folders.js';
import { type Entry, kindOf, readAll, type Tree } from '../files/tree.js';
import { type Catalog, loadCatalog } from './catalog.js';
import { DEFAULT_CONFIG } from './config.js';
import {
  type Documents,
  documentsFrom,
  entriesOf,
  findDocuments,
  TASK_DOCUMENT_LIMIT,
  unloadedDocuments,
} from './documents.js';
import type { TaskFolder } from './layout.js';
import { notRegularFile, unusableFolder } from './obstacles.js';
import {
  DOCUMENTS,
  POLICY_PATH,
  pathspecsUnder,
  requireTaskId,
  SIDECAR_NAME,
  TASKS_PATH,
  taskKey,
  tasksAround,
  WEP_CONFIG_PATH,
} from './paths.js';
import { blockedByPolicy, type Policy, policiesOnDisk } from './policy.js';
import { readSidecars, type Sidecar } from './sidecars.js';

/** One task, as wep would find it. */
export interface Task {
  catalog: Catalog;
  folder: TaskFolder;
  /** The `blockedReadPatterns` of the task's root. */
  blockedPatterns: readonly string[];
  /** A task need not have one. */
  sidecar: Sidecar | undefined;
}

/** Returns the nearest folder that holds `.wep`, at or above `cwd`. */
export function nearestRoot(cwd: string | undefined): string {
  const start = existingFolder(cwd ?? process.cwd());
  const root = nearest(start, (folder) => statOf(join(folder, '.wep')) !== undefined);
  if (root) return root;
  throw new GuardError(
    `There is no .wep folder at or above ${start}. Go to a folder that has one, or run continuation-guard task create.`,
  );
}

/** Lists a root's settings and some of its tasks from the disk, without Git. Paths are relative to the root. */
export function rootOnDisk(
  root: string,
  isWanted: (taskId: string) => boolean,
  files: readonly string[] = [...DOCUMENTS, SIDECAR_NAME],
): Tree {
  const entries: Entry[] = [];
  const add = (path: string): Entry | undefined => {
    const stats = statOf(`${root}/${path}`);
    if (stats) entries.push({ path, kind: kindOf(stats), id: '' });
    return stats && entries.at(-1);
  };
  if (add('.wep')?.kind === 'folder') {
    for (const path of [POLICY_PATH, WEP_CONFIG_PATH]) add(path);
    for (const name of add(TASKS_PATH)?.kind === 'folder' ? namesIn(`${root}/${TASKS_PATH}`) : []) {
      const [task] = tasksAround(`${TASKS_PATH}/${name}`);
      if (!task || !isWanted(task.taskId) || add(task.path)?.kind !== 'folder') continue;
      for (const file of files) add(`${task.path}/${file}`);
    }
  }
  return new FolderTree(root, entries);
}

/** Opens a task on the disk, without Git. Its paths are relative to the root. */
export function openTaskOnDisk(root: string, taskId: string): Promise<Task> {
  const tree = rootOnDisk(root, (id) => id === taskId);
  return openTask(tree, '', taskId);
}

/** Opens a task, and throws wherever wep would. The configuration's `exclude` does not hide a task that is named. */
export async function openTask(tree: Tree, root: string, taskId: string): Promise<Task> {
  const name = { root, taskId: requireTaskId(taskId) };
  const catalog = await loadCatalog(tree, pathspecsUnder([taskKey(name)]), DEFAULT_CONFIG);
  const [folder] = catalog.layout.foldersOf(name);

  const link = catalog.candidates.find(
    ({ role, entry }) => role === 'link' && `${folder?.path ?? taskKey(name)}/`.startsWith(`${entry.path}/`),
  );
  throwIfFound(link && notRegularFile(link.entry));
  if (!folder) throw new GuardError(`${root}${TASKS_PATH} has no folder for ${taskId}. Check the ID, zeros included.`);
  throwIfFound(unusableFolder(folder.path, folder, catalog.layout));
  if (folder.entries.some(({ path, kind }) => path === folder.path && kind !== 'folder')) {
    throw new GuardError(`${folder.path} is not a folder. Move it out of ${TASKS_PATH}.`);
  }
  const blockedPatterns = patternsOf(catalog.policies.get(root));

  const own = catalog.candidates.filter((candidate) => candidate.role === 'sidecar' && candidate.folder === folder);
  for await (const sidecar of readSidecars(catalog, own)) return { catalog, folder, blockedPatterns, sidecar };
  return { catalog, folder, blockedPatterns, sidecar: undefined };
}

export async function loadDocuments({ catalog, folder }: Pick<Task, 'catalog' | 'folder'>): Promise<Documents> {
  const files = findDocuments(folder, catalog.policies);
  return documentsFrom(files, await readAll(catalog.tree, entriesOf(files), TASK_DOCUMENT_LIMIT));
}

/** Loads a task's documents for a command that cannot do without any of them. */
export async function requireDocuments(task: Task): Promise<ReadonlyMap<string, Buffer>> {
  const { catalog, folder } = task;
  for (const name of DOCUMENTS) throwIfFound(blockedByPolicy(catalog.policies, `${folder.path}/${name}`));
  const documents = await loadDocuments(task);
  const [name] = unloadedDocuments(documents);
  if (!name) return documents as ReadonlyMap<string, Buffer>;
  const cause = documents.get(name) === 'absent' ? 'is missing' : 'is not a regular file under 16 MiB';
  throw new GuardError(`${folder.path}/${name} ${cause}. A task needs all five documents, so put it right first.`);
}

/** Returns a root's `blockedReadPatterns`, whatever state its tasks are in. */
export function blockedPatternsOnDisk(root: string): readonly string[] {
  return patternsOf(policiesOnDisk(root).get(''));
}

function patternsOf(policy: Policy | undefined): readonly string[] {
  if (policy?.fault) throw errorFrom(policy.fault);
  return policy?.patterns ?? [];
}

/** Stops a command that cannot go on past this finding. */
export function throwIfFound(found: StructuralFinding | undefined): void {
  if (found) throw errorFrom(found);
}

function errorFrom(found: StructuralFinding): GuardError {
  return new GuardError(`${found.pointer ? position(found.path, found) : found.path}: ${found.message}`);
}
