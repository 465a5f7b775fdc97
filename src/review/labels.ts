import type { SetbackName } from './updates.js';

/** How the head stands to what was reviewed. The names are wep's. */
export type Standing = 'CURRENT' | 'NEWER_CHANGES' | 'DIVERGED';

export type ChangeKind = 'NO_CHANGE' | 'METADATA_ONLY' | 'BASE_UPDATE' | 'REWORK';

export type MetadataLabel = 'ABSENT' | 'CREATED' | 'REMOVED' | 'UNCHANGED' | 'ADVANCED';

export interface TaskChange {
  taskId: string;
  /** The path of the task's sidecar. */
  path: string;
  /** Whether the task is part of the reviewed change, so that its sidecar can count as execution metadata. */
  reviewed: boolean;
  executionMetadata: MetadataLabel;
  /** The bad news that the sidecar has brought since the review. It changes none of the labels. */
  setbacks: SetbackName[];
}

export interface Boundary {
  /** `CURRENT` if the two trees are the same. */
  status: Standing;
  /** `CURRENT` if they differ in execution metadata at most, and nothing is left to review. */
  reviewBoundary: Standing;
  /** What became of the reviewed tasks' sidecars, taken together. */
  executionMetadata: MetadataLabel;
  changeKind: ChangeKind;
  /** Sorted, and relative to the repository root. */
  filesToReview: string[];
  /** The reviewed tasks, and any other whose sidecar differs. */
  tasks: TaskChange[];
}

export interface Comparison extends Boundary {
  /** A commit ID or `SNAPSHOT:<id>`. */
  reviewed: string;
  /** A commit ID, or `working-tree`. */
  head: string;
  /** The base branch's tip, if there is one. */
  base: string | null;
  /** What a reader should know about how the result came about. */
  notes: string[];
}

export const WORKING_TREE = 'working-tree';

type LabelName = 'status' | 'reviewBoundary' | 'executionMetadata' | 'changeKind';

/** Returns the labels of a comparison, or `UNKNOWN` for each if it failed. */
export function labelsOf(boundary: Boundary | undefined): Record<LabelName, string> {
  return {
    status: boundary?.status ?? 'UNKNOWN',
    reviewBoundary: boundary?.reviewBoundary ?? 'UNKNOWN',
    executionMetadata: boundary?.executionMetadata ?? 'UNKNOWN',
    changeKind: boundary?.changeKind ?? 'UNKNOWN',
  };
}

export function metadataLabel(wasValid: boolean, isValid: boolean, bytesDiffer: boolean): MetadataLabel {
  if (!wasValid) return isValid ? 'CREATED' : 'ABSENT';
  if (!isValid) return 'REMOVED';
  return bytesDiffer ? 'ADVANCED' : 'UNCHANGED';
}

export function isChange(label: MetadataLabel): boolean {
  return label !== 'ABSENT' && label !== 'UNCHANGED';
}

export function overallLabel(tasks: readonly TaskChange[]): MetadataLabel {
  const labels = new Set(tasks.filter(({ reviewed }) => reviewed).map(({ executionMetadata }) => executionMetadata));
  const [first, second] = [...labels].filter(isChange);
  if (first) return second ? 'ADVANCED' : first;
  return labels.has('UNCHANGED') ? 'UNCHANGED' : 'ABSENT';
}

export function isMetadataOnly({ status, reviewBoundary }: Boundary): boolean {
  return status !== 'CURRENT' && reviewBoundary === 'CURRENT';
}

/** Lists the IDs that were asked for as reviewed tasks, and that neither side has. */
export function unmatchedTasks({ tasks }: Boundary, taskIds: readonly string[]): string[] {
  return taskIds.filter((id) => !tasks.some(({ taskId }) => taskId === id));
}

const KINDS: readonly ChangeKind[] = ['NO_CHANGE', 'METADATA_ONLY', 'BASE_UPDATE', 'REWORK'];

/** Orders results from the one that leaves the least to review to the one that leaves the most. */
export function byEffort(a: Boundary, b: Boundary): number {
  return (
    Number(a.reviewBoundary !== 'CURRENT') - Number(b.reviewBoundary !== 'CURRENT') ||
    KINDS.indexOf(a.changeKind) - KINDS.indexOf(b.changeKind) ||
    a.filesToReview.length - b.filesToReview.length
  );
}
