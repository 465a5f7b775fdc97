import type { Content } from '../files/content.js';
import type { Entry } from '../files/tree.js';
import type { TaskFolder } from './layout.js';
import { DOCUMENTS } from './paths.js';
import { blockedByPolicy, type Policies } from './policy.js';

export const TASK_DOCUMENT_LIMIT = 16_777_216;

/** A task's five documents by name, each as its bytes or as the reason why it was not loaded. */
export type Documents = ReadonlyMap<string, Content | 'blocked'>;

/** A task's five documents by name, each as the file to read or as the reason why there is none. */
export type DocumentFiles = ReadonlyMap<string, Entry | 'absent' | 'not-regular' | 'blocked'>;

export function findDocuments(folder: TaskFolder, policies: Policies): DocumentFiles {
  const find = (path: string): Entry | 'absent' | 'not-regular' | 'blocked' => {
    if (blockedByPolicy(policies, path, folder.root)) return 'blocked';
    const entry = folder.entries.find((candidate) => candidate.path === path);
    if (!entry) return 'absent';
    return entry.kind === 'file' ? entry : 'not-regular';
  };
  return new Map(DOCUMENTS.map((name) => [name, find(`${folder.path}/${name}`)]));
}

export function entriesOf(files: DocumentFiles): Entry[] {
  return [...files.values()].filter((file) => typeof file !== 'string');
}

/** Puts the content that was read in place of each file. */
export function documentsFrom(files: DocumentFiles, contents: ReadonlyMap<Entry, Content>): Documents {
  return new Map(
    Array.from(files, ([name, file]) => [name, typeof file === 'string' ? file : (contents.get(file) as Content)]),
  );
}

/** Lists the names of the documents that could not be loaded. */
export function unloadedDocuments(documents: Documents): string[] {
  return DOCUMENTS.filter((name) => typeof documents.get(name) === 'string');
}
