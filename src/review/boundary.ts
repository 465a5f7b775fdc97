import { type TaskRef, taskOfSidecar } from '../tasks/paths.js';
import { classifyChanges, type Difference } from './classify.js';
import { type Boundary, type ChangeKind, overallLabel } from './labels.js';
import type { RecordUpdate } from './updates.js';

/** The difference that is left once a move of the merge base is taken into account. */
export interface MergedDifference extends Difference {
  conflicts: readonly string[];
  /** The conflicts that the head itself has with the base's tip, if it was merged there. */
  headConflicts?: readonly string[];
  /** Whether the head's merge base descends from the reviewed commit's. */
  isForward: boolean;
}

export interface BoundaryInput {
  /** From the reviewed tree to the head's. */
  direct: Difference;
  /** There is one only if the merge base has moved. */
  merged?: MergedDifference;
  /** Whether the head descends from the reviewed commit. */
  isAncestor: boolean;
  isReviewedTask(task: TaskRef): boolean;
}

export interface BoundaryResult {
  boundary: Boundary;
  /** How each valid sidecar that differs has changed, by path. */
  updates: ReadonlyMap<string, RecordUpdate>;
  /** The head is still what was reviewed, and has files to review only because it conflicts with its new base. */
  awaitsRestack: boolean;
}

/** Works out the labels. `current` and the action both end here, for commits and snapshots alike. */
export async function computeBoundary(input: BoundaryInput): Promise<BoundaryResult> {
  const { direct, merged, isAncestor, isReviewedTask } = input;
  const { otherPaths, tasks, updates } = await classifyChanges(merged ?? direct, isReviewedTask);
  const filesToReview = [...new Set([...otherPaths, ...(merged?.conflicts ?? [])])].sort();
  const isCurrent =
    filesToReview.length === 0 && (!merged || (merged.isForward && (await differsOnlyInMetadata(input))));

  let changeKind: ChangeKind = direct.changes.length > 0 ? 'METADATA_ONLY' : 'NO_CHANGE';
  if (merged) changeKind = 'BASE_UPDATE';
  if (filesToReview.length > 0) changeKind = 'REWORK';

  const moved = isAncestor ? 'NEWER_CHANGES' : 'DIVERGED';
  const boundary: Boundary = {
    status: direct.changes.length === 0 ? 'CURRENT' : moved,
    reviewBoundary: isCurrent ? 'CURRENT' : moved,
    executionMetadata: overallLabel(tasks),
    changeKind,
    filesToReview,
    tasks,
  };
  const areAllConflicts =
    filesToReview.length > 0 && filesToReview.every((path) => merged?.headConflicts?.includes(path));
  return { boundary, updates, awaitsRestack: areAllConflicts && (await differsOnlyInMetadata(input)) };
}

async function differsOnlyInMetadata({ direct, isReviewedTask }: BoundaryInput): Promise<boolean> {
  if (!direct.changes.every(({ path }) => taskOfSidecar(path))) return false;
  return (await classifyChanges(direct, isReviewedTask)).otherPaths.length === 0;
}
