import { byPath } from '../base/finding.js';
import { hasEnded, type Run } from '../sidecar/runs.js';
import type { Status } from '../sidecar/validate.js';
import { type Catalog, loadCatalog } from '../tasks/catalog.js';
import { DEFAULT_CONFIG } from '../tasks/config.js';
import type { TaskFolder } from '../tasks/layout.js';
import { unusableFolder } from '../tasks/obstacles.js';
import { SIDECAR_NAME } from '../tasks/paths.js';
import { readSidecars, type Sidecar } from '../tasks/sidecars.js';
import { rootOnDisk } from '../tasks/task.js';
import { findRoot, numberOf, type TaskOptions } from './locate.js';

export interface ListOptions extends TaskOptions {
  /** Also list the tasks whose latest run has ended. */
  all?: boolean | undefined;
}

export interface TaskRow {
  taskId: string;
  /** The task's folder, relative to the folder that holds `.wep`. */
  path: string;
  /** The status of its sidecar. `error` means that wep would refuse to read the task at all. */
  status: Status | 'missing';
  state: Run['state'] | 'unknown';
  /** This and `limit` are null unless there is a valid record with a run. */
  consumed: number | 'unknown' | null;
  limit: number | null;
  blockers: number;
  decisions: number;
}

/** A task folder with what its sidecar says. */
export interface Surveyed {
  folder: TaskFolder;
  status: TaskRow['status'];
  sidecar: Sidecar | undefined;
}

/** Lists the tasks of the nearest root by number, with or without a sound sidecar. It needs no Git. */
export async function listTasks({ all, cwd }: ListOptions = {}): Promise<{ tasks: TaskRow[] }> {
  const root = findRoot(cwd);
  if (!root) return { tasks: [] };
  const tasks: TaskRow[] = [];
  for await (const task of survey(await catalogOnDisk(root, () => true, [SIDECAR_NAME]))) {
    if (all || isOpen(task)) tasks.push(rowOf(task));
  }
  return { tasks: tasks.sort(byNumber) };
}

export function catalogOnDisk(...selection: Parameters<typeof rootOnDisk>): Promise<Catalog> {
  return loadCatalog(rootOnDisk(...selection), [], DEFAULT_CONFIG);
}

/** Yields every task folder of a catalog, and holds only a few sidecars in memory at a time. */
export async function* survey(catalog: Catalog): AsyncGenerator<Surveyed> {
  const { layout, candidates } = catalog;
  const rest = new Set(layout.folders.values());
  for await (const sidecar of readSidecars(catalog, candidates)) {
    const { folder } = sidecar.candidate;
    if (folder && rest.delete(folder)) yield { folder, status: sidecar.status, sidecar };
  }
  for (const folder of rest) {
    const isUsable = folder.entries[0]?.kind === 'folder' && !unusableFolder(folder.path, folder, layout);
    yield { folder, status: isUsable ? 'missing' : 'error', sidecar: undefined };
  }
}

/** A task is open unless a valid record says that its latest run has ended. */
export function isOpen({ sidecar }: Surveyed): boolean {
  const run = sidecar?.record?.latestExecution;
  return !run || !hasEnded(run);
}

export function isBroken({ status }: TaskRow): boolean {
  return status !== 'valid' && status !== 'missing';
}

export function byNumber(a: { taskId: string; path: string }, b: { taskId: string; path: string }): number {
  return Number(numberOf(a) - numberOf(b)) || byPath(a, b);
}

export function rowOf({ folder: { taskId, path }, status, sidecar }: Surveyed): TaskRow {
  const run = sidecar?.record?.latestExecution;
  return {
    taskId,
    path,
    status,
    state: run?.state ?? 'unknown',
    consumed: run?.attempts.consumed ?? null,
    limit: run?.attempts.limit ?? null,
    blockers: run?.blockers.length ?? 0,
    decisions: run?.decisionsPending.length ?? 0,
  };
}
