import { byPath } from '../base/finding.js';
import type { Change, Tree } from '../files/tree.js';
import { CONFIG_PATH, type Config, ConfigError } from '../tasks/config.js';
import { changeTest, prefixesAround } from '../tasks/impact.js';
import { Inventory } from '../tasks/inventory.js';
import { type Place, placeOfSidecar, sidecarOf } from '../tasks/paths.js';
import { type Boundary, type ChangeKind, metadataLabel, overallLabel, type TaskChange } from './labels.js';

/** A tree, and how the head differs from it. */
export interface Difference {
  from: Tree;
  changes: Change[];
}

export interface Facts {
  head: Inventory;
  reviewed: Difference;
  /** Only if the base has moved: what the reviewed change gives on the newer base. */
  expected?: Difference & { conflicts: readonly string[] };
  isAncestor: boolean;
  isReviewedTask(place: Place): boolean;
  /** For trees that do not hold the repository's configuration. */
  config?: Config;
}

/** The one comparison behind `current` and the action, for commits and snapshots alike. */
export async function judgeBoundary(facts: Facts): Promise<Boundary> {
  const { reviewed, expected, isAncestor } = facts;
  const { beyondMetadata, tasks } = await weigh(expected ?? reviewed, facts);
  const filesToReview = [...new Set([...beyondMetadata, ...(expected?.conflicts ?? [])])].sort();
  const isCurrent = filesToReview.length === 0 && (!expected || (await isOnlyMetadata(reviewed, facts)));

  let changeKind: ChangeKind = reviewed.changes.length > 0 ? 'METADATA_ONLY' : 'NO_CHANGE';
  if (expected) changeKind = 'BASE_UPDATE';
  if (filesToReview.length > 0) changeKind = 'REWORK';

  const moved = isAncestor ? 'NEWER_CHANGES' : 'DIVERGED';
  return {
    status: reviewed.changes.length === 0 ? 'CURRENT' : moved,
    reviewBoundary: isCurrent ? 'CURRENT' : moved,
    executionMetadata: overallLabel(tasks),
    changeKind,
    filesToReview,
    tasks,
  };
}

async function isOnlyMetadata(difference: Difference, facts: Facts): Promise<boolean> {
  if (!difference.changes.every(({ path }) => placeOfSidecar(path))) return false;
  return (await weigh(difference, facts)).beyondMetadata.length === 0;
}

/** Parts a difference into execution metadata and the rest, and labels each task. */
async function weigh(
  { from, changes }: Difference,
  facts: Facts,
): Promise<{ beyondMetadata: string[]; tasks: TaskChange[] }> {
  const { head, isReviewedTask } = facts;
  const differing = new Map(changes.map((change) => [change.path, change]));
  const places = new Map<string, Place>();
  for (const folder of head.layout.folders.values()) if (isReviewedTask(folder)) places.set(sidecarOf(folder), folder);
  for (const { path } of changes) {
    const place = placeOfSidecar(path);
    if (place) places.set(path, place);
  }

  // A sidecar that no change bears on has the same status on both sides, so only the head's is read.
  const isConfigChanged = differing.has(CONFIG_PATH);
  const isChanged = changeTest([changes], head.layout);
  const affected = new Set(
    [...places].filter(([path, place]) => isConfigChanged || isChanged(path, place)).map(([path]) => path),
  );
  const earlier =
    affected.size > 0 ? await earlierSide(from, isConfigChanged ? undefined : changes, facts.config) : undefined;
  const [validBefore, validNow] = await Promise.all([earlier?.validAmong(affected), head.validAmong(places)]);
  const wasValid = (path: string): boolean => (affected.has(path) ? validBefore : validNow)?.has(path) ?? false;

  const isMetadata = ({ path, before, after }: Change): boolean => {
    const place = places.get(path);
    return (
      place !== undefined &&
      isReviewedTask(place) &&
      (!before || wasValid(path)) &&
      (!after || validNow.has(path)) &&
      [earlier, head].every((side) => side?.layout.folders.has(place.path))
    );
  };
  const tasks = Array.from(places, ([path, place]): TaskChange => {
    const change = differing.get(path);
    const executionMetadata = metadataLabel(
      wasValid(path),
      validNow.has(path),
      change?.before?.id !== change?.after?.id,
    );
    return { taskId: place.taskId, path, reviewed: isReviewedTask(place), executionMetadata };
  });
  return {
    beyondMetadata: changes.filter((change) => !isMetadata(change)).map(({ path }) => path),
    tasks: tasks.sort(byPath),
  };
}

/** Undefined if that tree's configuration is broken: nothing in it can then be called valid. */
export async function earlierSide(
  tree: Tree,
  around?: readonly { path: string }[],
  config?: Config,
): Promise<Inventory | undefined> {
  try {
    return await Inventory.of(tree, { prefixes: around && prefixesAround(around), config });
  } catch (error) {
    if (error instanceof ConfigError) return undefined;
    throw error;
  }
}
