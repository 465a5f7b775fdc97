import { byPath } from '../base/finding.js';
import type { Change, Tree } from '../files/tree.js';
import type { Continuation } from '../generated/sidecar.js';
import { type Catalog, loadCatalog } from '../tasks/catalog.js';
import { affectedBy } from '../tasks/changes.js';
import { type Config, ignoreBrokenConfig } from '../tasks/config.js';
import type { Candidate } from '../tasks/layout.js';
import { CONFIG_PATH, pathspecsAround, sidecarOf, type TaskRef, taskOfSidecar } from '../tasks/paths.js';
import { readSidecars } from '../tasks/sidecars.js';
import { isExecutionMetadata } from './execution-metadata.js';
import { metadataLabel, type TaskChange } from './labels.js';
import { describeUpdate, type RecordUpdate, setbackNames } from './updates.js';

/** Two trees, and the paths at which they differ. */
export interface Difference {
  from: Tree;
  to: Catalog;
  changes: readonly Change[];
  /** The valid sidecars of `to`, if a check has just found them. They are then not all read again. */
  knownValid?: ReadonlySet<string> | undefined;
  /** This takes the place of `from`'s own configuration, for a tree that holds none. */
  config?: Config;
}

export interface Classification {
  /** The paths that differ and are not execution metadata. */
  otherPaths: string[];
  tasks: TaskChange[];
  /** How each valid sidecar that differs has changed, by path. */
  updates: Map<string, RecordUpdate>;
}

/** Splits a difference into execution metadata and the rest, and says what became of each task's sidecar. */
export async function classifyChanges(
  difference: Difference,
  isReviewedTask: (task: TaskRef) => boolean,
): Promise<Classification> {
  const { from, to, changes, config } = difference;
  const differing = new Map(changes.map((change) => [change.path, change]));
  const reviewedFolders = [...to.layout.folders.values()].filter(isReviewedTask);
  const tasks = new Map<string, TaskRef>(
    [...reviewedFolders, ...changes.flatMap(({ path }) => taskOfSidecar(path) ?? [])].map((task) => [
      sidecarOf(task),
      task,
    ]),
  );

  // A sidecar that no change can affect has the same status on both sides, so only the newer one is read.
  const isAffected = differing.has(CONFIG_PATH) ? () => true : affectedBy([[...changes]], to.layout);
  const affected = new Set([...tasks].filter(([path, task]) => isAffected(path, task)).map(([path]) => path));
  const earlier = affected.size > 0 ? await loadEarlierCatalog(from, changes, config) : undefined;
  const before = await validRecords(earlier, affected);
  const { valid, updates } = await readNewerSide(difference, tasks, before, differing);
  const wasValid = (path: string): boolean => (affected.has(path) ? before : valid).has(path);

  const isMetadata = (change: Change): boolean => {
    const task = tasks.get(change.path);
    if (!task || !isReviewedTask(task)) return false;
    return isExecutionMetadata(change, {
      wasValid: wasValid(change.path),
      isValid: valid.has(change.path),
      folderExistsOnBothSides: [earlier, to].every((side) => side?.layout.folders.has(task.path)),
    });
  };
  const describe = ([path, task]: [string, TaskRef]): TaskChange => {
    const change = differing.get(path);
    const reviewed = isReviewedTask(task);
    return {
      taskId: task.taskId,
      path,
      reviewed,
      executionMetadata: metadataLabel(wasValid(path), valid.has(path), change?.before?.id !== change?.after?.id),
      setbacks: reviewed ? setbackNames(updates.get(path)?.setbacks ?? []) : [],
    };
  };
  return {
    otherPaths: changes.filter((change) => !isMetadata(change)).map(({ path }) => path),
    tasks: Array.from(tasks, describe).sort(byPath),
    updates,
  };
}

/** Returns undefined if that tree's configuration is broken, since nothing in it can then be called valid. */
export function loadEarlierCatalog(
  tree: Tree,
  around: readonly { path: string }[],
  config?: Config,
): Promise<Catalog | undefined> {
  return loadCatalog(tree, pathspecsAround(around), config).catch(ignoreBrokenConfig);
}

/** Reads the sidecars at these paths, and returns the records of the valid ones, by path. */
export async function validRecords(
  catalog: Catalog | undefined,
  paths: ReadonlySet<string>,
): Promise<Map<string, Continuation>> {
  const records = new Map<string, Continuation>();
  if (!catalog) return records;
  for await (const { candidate, record } of readSidecars(catalog, sidecarsAt(catalog, paths))) {
    if (record) records.set(candidate.entry.path, record);
  }
  return records;
}

async function readNewerSide(
  { to, knownValid }: Difference,
  tasks: ReadonlyMap<string, TaskRef>,
  before: ReadonlyMap<string, Continuation>,
  differing: ReadonlyMap<string, Change>,
): Promise<{ valid: Set<string>; updates: Map<string, RecordUpdate> }> {
  const valid = new Set(knownValid);
  const updates = new Map<string, RecordUpdate>();
  // If the valid sidecars are known, only those that differ need reading, for their updates.
  const toRead = sidecarsAt(to, knownValid ? differing : tasks);
  for await (const { candidate, record, source } of readSidecars(to, toRead)) {
    const { path } = candidate.entry;
    if (!record || !source) continue;
    valid.add(path);
    if (differing.has(path)) updates.set(path, describeUpdate(before.get(path), record, source));
  }
  return { valid, updates };
}

function sidecarsAt({ candidates }: Catalog, paths: { has(path: string): boolean }): Candidate[] {
  return candidates.filter(({ role, entry }) => role === 'sidecar' && paths.has(entry.path));
}
