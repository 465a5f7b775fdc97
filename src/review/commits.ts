import type { Change } from '../files/tree.js';
import { type Merge, Merger, type Sides } from '../git/merge.js';
import { CommitTree } from '../git/trees.js';
import { type Catalog, loadCatalog } from '../tasks/catalog.js';
import { commonChanges, touchedFolders } from '../tasks/changes.js';
import { RECORD_PATHSPECS, taskOfSidecar } from '../tasks/paths.js';
import { type BoundaryInput, type BoundaryResult, computeBoundary, type MergedDifference } from './boundary.js';
import { loadEarlierCatalog, validRecords } from './classify.js';
import type { BaseMove, Lineage } from './lineage.js';

export interface Head {
  tree: CommitTree;
  catalog: Catalog;
  /** The paths of its valid sidecars, if a check has just found them. */
  knownValid?: ReadonlySet<string>;
  /** Differences in a working tree that `tree` does not hold. */
  unstaged?: readonly Change[];
}

/** Compares a head with a reviewed commit. With no `taskIds`, the reviewed change says which tasks are reviewed. */
export async function compareCommits(
  head: Head,
  lineage: Lineage,
  taskIds: readonly string[],
): Promise<BoundaryResult> {
  const { tree, catalog, knownValid, unstaged = [] } = head;
  const { base, baseMove, isAncestor } = lineage;
  const reviewed = new CommitTree(tree.repo, lineage.reviewed);
  const [changes, isReviewedTask] = await Promise.all([
    tree.changesFrom(reviewed.id),
    reviewedTasks(reviewed, lineage.forkPoints, taskIds),
  ]);
  const direct = { from: reviewed, to: catalog, knownValid, changes: [...changes, ...unstaged] };
  if (!base || !baseMove) return computeBoundary({ direct, isAncestor, isReviewedTask });

  return Merger.use(tree.repo, async (merger) => {
    const merged = baseMove.isForward
      ? await onNewerBase(merger, reviewed, head, baseMove)
      : await onBaseTip(merger, reviewed, head, baseMove, base);
    merged.changes = [...merged.changes, ...unstaged];
    return computeBoundary({ direct, merged, isAncestor, isReviewedTask });
  });
}

async function reviewedTasks(
  reviewed: CommitTree,
  forkPoints: readonly string[],
  taskIds: readonly string[],
): Promise<BoundaryInput['isReviewedTask']> {
  if (taskIds.length > 0) return ({ taskId }) => taskIds.includes(taskId);
  const touched = touchedFolders(commonChanges(await Promise.all(forkPoints.map((id) => reviewed.changesFrom(id)))));
  // If the reviewed change touched no task, every task's sidecar counts.
  return ({ path }) => touched.size === 0 || touched.has(path);
}

/** The merge base moved forward, so the head should be the reviewed change on that newer commit. */
async function onNewerBase(
  merger: Merger,
  reviewed: CommitTree,
  head: Head,
  move: BaseMove,
): Promise<MergedDifference> {
  const expected = await expectedTree(merger, reviewed, head, { ancestor: move.from, theirs: move.to });
  const changes = await new CommitTree(merger.repo, head.tree.id).changesFrom(expected.tree.id);
  return {
    from: expected.tree,
    to: head.catalog,
    knownValid: head.knownValid,
    changes: withoutSetAside(changes, expected),
    conflicts: expected.conflicts,
    isForward: true,
  };
}

/** On an older or rewritten base the same tree can merge differently, so this compares what each side would merge. */
async function onBaseTip(
  merger: Merger,
  reviewed: CommitTree,
  head: Head,
  move: BaseMove,
  tip: string,
): Promise<MergedDifference> {
  const expected = await expectedTree(merger, reviewed, head, { ancestor: move.from, theirs: tip });
  const actual = await merger.merge({ ancestor: move.to, ours: head.tree.id, theirs: tip });
  return {
    from: expected.tree,
    to: await loadCatalog(actual.tree, RECORD_PATHSPECS),
    changes: withoutSetAside(await actual.tree.changesFrom(expected.tree.id), expected),
    conflicts: [...expected.conflicts, ...actual.conflicts],
    headConflicts: actual.conflicts,
    isForward: false,
  };
}

/**
 * Merges the reviewed change onto another commit. A conflict in a sidecar needs no reader if the file is valid both as
 * it was reviewed and at the head, so the result takes the reviewed version.
 */
async function expectedTree(
  merger: Merger,
  reviewed: CommitTree,
  head: Head,
  sides: Omit<Sides, 'ours'>,
): Promise<Merge> {
  const merge = await merger.merge({ ...sides, ours: reviewed.id });
  const settled = await validOnBothSides(merge.conflicts.filter(taskOfSidecar), reviewed, head.catalog);
  const tree = await merger.withFilesFrom(merge.tree, reviewed.id, settled);
  return { ...merge, tree, conflicts: merge.conflicts.filter((path) => !settled.has(path)) };
}

async function validOnBothSides(paths: readonly string[], reviewed: CommitTree, head: Catalog): Promise<Set<string>> {
  const validNow = new Set((await validRecords(head, new Set(paths))).keys());
  if (validNow.size === 0) return validNow;
  const files = Array.from(validNow, (path) => ({ path }));
  return new Set((await validRecords(await loadEarlierCatalog(reviewed, files), validNow)).keys());
}

/** Leaves out the files that Git's merge set aside under a made-up name, unless the head really has such a path. */
function withoutSetAside(changes: readonly Change[], expected: Merge): Change[] {
  return changes.filter(({ path, after }) => after || !expected.isSetAside(path));
}
