import type { Stats } from 'node:fs';
import type { Content } from './content.js';

export type Kind = 'file' | 'symlink' | 'submodule' | 'folder' | 'device' | 'unmerged';

export interface Entry {
  /** Relative to the repository root, with `/` between folders. */
  path: string;
  kind: Kind;
  /** Equal for equal content. Empty for a file that only the disk has. */
  id: string;
}

/** A path that differs, in content or mode, between two trees. */
export interface Change {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/** A commit, the index, the working tree or a snapshot. The work of each call is one batch. */
export interface Tree {
  /** The entries that can concern a record. With prefixes, at least those that start with one. */
  list(prefixes?: readonly string[]): Promise<Entry[]>;
  /** The content of each entry, in order. A file over the limit is never loaded. */
  read(entries: readonly Entry[], limit: number): AsyncGenerator<Content>;
}

export function kindOf(stats: Stats): Kind {
  if (stats.isFile()) return 'file';
  if (stats.isSymbolicLink()) return 'symlink';
  return stats.isDirectory() ? 'folder' : 'device';
}

/** The next content of a `read` that is known to have one. */
export async function nextContent(contents: AsyncGenerator<Content>): Promise<Content> {
  const { done, value } = await contents.next();
  if (done) throw new Error('A batch of files ended early.');
  return value;
}

export async function readAll(tree: Tree, entries: readonly Entry[], limit: number): Promise<Content[]> {
  const contents: Content[] = [];
  for await (const content of tree.read(entries, limit)) contents.push(content);
  return contents;
}
