import type { Change } from '../files/tree.js';
import { type Merge, withMerge } from '../git/merge.js';
import { CommitTree } from '../git/trees.js';
import { commonChanges, touchedFolders } from '../tasks/impact.js';
import { Inventory } from '../tasks/inventory.js';
import { placeOfSidecar } from '../tasks/paths.js';
import { earlierSide, type Facts, judgeBoundary } from './boundary.js';
import type { Boundary } from './labels.js';
import type { Lineage } from './lineage.js';

export interface Head {
  tree: CommitTree;
  /** Differences that the tree cannot hold. */
  unrecorded?: readonly Change[];
  /** If the caller has one already. */
  inventory?: Inventory;
}

/** Compares a head with a reviewed commit. `taskIds` may be empty, for the tasks that the reviewed change touched. */
export async function compareCommits(head: Head, lineage: Lineage, taskIds: readonly string[]): Promise<Boundary> {
  const { repo } = head.tree;
  const reviewed = new CommitTree(repo, lineage.reviewed);
  const [changes, isReviewedTask, inventory] = await Promise.all([
    head.tree.changesFrom(reviewed.id),
    reviewedTasks(reviewed, lineage.forkPoints, taskIds),
    head.inventory ?? Inventory.of(head.tree),
  ]);
  const unrecorded = head.unrecorded ?? [];
  const facts: Facts = {
    head: inventory,
    reviewed: { from: reviewed, changes: [...changes, ...unrecorded] },
    isAncestor: lineage.isAncestor,
    isReviewedTask,
  };
  const [ancestor] = lineage.forkPoints;
  if (!ancestor || !lineage.movedTo) return judgeBoundary(facts);

  return withMerge(repo, { ancestor, ours: reviewed.id, theirs: lineage.movedTo }, async (merge) => {
    const settled = await settledSidecars(merge, reviewed, inventory);
    const from = settled.size > 0 ? await merge.keepingOurs(settled) : merge.tree;
    const beyond = await new CommitTree(from.repo, head.tree.id).changesFrom(from.id);
    // Such a name can be foretold, so a file of the head's that has one is as new as any other.
    const isSetAside = ({ path, after }: Change): boolean => !after && merge.isSetAside(path);
    const conflicts = merge.conflicts.filter((path) => !settled.has(path));
    return judgeBoundary({
      ...facts,
      expected: { from, changes: [...beyond.filter((change) => !isSetAside(change)), ...unrecorded], conflicts },
    });
  });
}

async function reviewedTasks(
  reviewed: CommitTree,
  forkPoints: readonly string[],
  taskIds: readonly string[],
): Promise<Facts['isReviewedTask']> {
  if (taskIds.length > 0) return ({ taskId }) => taskIds.includes(taskId);
  const touched = touchedFolders(commonChanges(await Promise.all(forkPoints.map((id) => reviewed.changesFrom(id)))));
  return ({ path }) => touched.size === 0 || touched.has(path);
}

/** Conflicts that need no reader: sidecars that are valid both as reviewed and at the head. */
async function settledSidecars(merge: Merge, reviewed: CommitTree, head: Inventory): Promise<Set<string>> {
  const validNow = await head.validAmong(new Set(merge.conflicts.filter(placeOfSidecar)));
  if (validNow.size === 0) return validNow;
  const earlier = await earlierSide(
    reviewed,
    Array.from(validNow, (path) => ({ path })),
  );
  return (await earlier?.validAmong(validNow)) ?? new Set();
}
