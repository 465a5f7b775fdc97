import { digestOf } from '../files/hash.js';
import type { Entry } from '../files/tree.js';
import type { TaskFolder } from './layout.js';

/** A task's documents, in the order that its digest takes them. */
export const DOCUMENTS: readonly string[] = [
  'task.md',
  'context.md',
  'plan.md',
  'acceptance-criteria.md',
  'review-checklist.md',
];

export const CAPSULE_DOCUMENT_LIMIT = 16_777_216;

/** The entries of the documents that a folder has as regular files, and the names of the others. */
export function documentsOf(folder: TaskFolder): { entries: Entry[]; missing: string[] } {
  const found = DOCUMENTS.map((name) => {
    const path = `${folder.path}/${name}`;
    return folder.entries.find((entry) => entry.path === path && entry.kind === 'file');
  });
  return {
    entries: found.filter((entry) => entry !== undefined),
    missing: DOCUMENTS.filter((_, index) => !found[index]),
  };
}

export function capsuleDigest(documents: readonly Buffer[]): string {
  return digestOf(...documents.flatMap((bytes, index) => [`${DOCUMENTS[index]}\0`, bytes, '\0']));
}
