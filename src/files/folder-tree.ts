import type { Content } from './content.js';
import { readBounded } from './disk.js';
import type { Entry, Tree } from './tree.js';

/** Entries that are already known, read from a folder without Git. The folder stands for `prefix`. */
export class FolderTree implements Tree {
  constructor(
    private readonly folder: string,
    private readonly entries: Entry[],
    private readonly prefix = '',
  ) {}

  async list(): Promise<Entry[]> {
    return this.entries;
  }

  async *read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    for (const { path, kind } of entries) {
      yield kind === 'file' ? readBounded(`${this.folder}/${path.slice(this.prefix.length)}`, limit) : 'not-regular';
    }
  }
}
