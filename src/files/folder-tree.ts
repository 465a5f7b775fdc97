import type { Content } from './content.js';
import { readBounded } from './disk.js';
import type { Entry, ReadRequest, Tree } from './tree.js';

/** A tree whose entries are already known, and whose files are read from a folder without Git. */
export class FolderTree implements Tree {
  /** Every entry's path starts with `prefix`, which stands for the folder. */
  constructor(
    private readonly folder: string,
    private readonly entries: Entry[],
    private readonly prefix = '',
  ) {}

  async list(): Promise<Entry[]> {
    return this.entries;
  }

  async *read(requests: readonly ReadRequest[]): AsyncGenerator<Content[]> {
    for (const { entry, limit, truncate } of requests) {
      yield [readBounded(`${this.folder}/${entry.path.slice(this.prefix.length)}`, limit, truncate)];
    }
  }
}
