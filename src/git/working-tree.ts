import type { Content } from '../files/content.js';
import { readBounded, readListed } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { type Change, type Entry, kindOf, nextContent } from '../files/tree.js';
import { RECORD_PATHSPECS } from './changes.js';
import type { Repository } from './repository.js';
import { unreadableOutput } from './runner.js';
import { type GitTree, IndexTree } from './trees.js';
import { untrackedPaths } from './visible.js';

/** What is on disk at each path where that is not what the index has. */
type Edits = Map<string, Entry | undefined>;

/** The files on disk that are tracked, or untracked and not ignored: the index, and the edits over it. */
export class WorkingTree implements GitTree {
  readonly #top: string;
  readonly #index: IndexTree;
  #lines: Promise<string[]> | undefined;
  #edits: Promise<Edits> | undefined;

  constructor(readonly repo: Repository) {
    this.#top = repo.requireWorkingTree();
    this.#index = new IndexTree(repo);
  }

  async list(): Promise<Entry[]> {
    const [edits, staged] = await Promise.all([this.#edited(), this.#index.list()]);
    if (edits.size === 0) return staged;
    return [...staged.filter(({ path }) => !edits.has(path)), ...[...edits.values()].filter((entry) => !!entry)];
  }

  async *read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    for (const [index, entry] of entries.entries()) {
      const content = entry.kind === 'file' ? readListed(`${this.#top}/${entry.path}`, limit) : 'not-regular';
      if (content === 'absent' && entry.id) return yield* this.#readSparse(entries.slice(index), limit);
      yield content;
    }
  }

  expect(): void {
    // The files are on disk.
  }

  async changesFrom(commit: string): Promise<Change[]> {
    const [edits, staged, stagedChanges] = await Promise.all([
      this.#edited(),
      this.#index.list(),
      this.#stagedSince(commit),
    ]);
    if (edits.size === 0) return stagedChanges;
    const committed = new Map<string, Entry | undefined>();
    for (const entry of staged) if (edits.has(entry.path)) committed.set(entry.path, entry);
    for (const { path, before } of stagedChanges) committed.set(path, before);
    return [
      ...stagedChanges.filter(({ path }) => !edits.has(path)),
      ...Array.from(edits, ([path, after]) => ({ path, before: committed.get(path), after })),
    ].filter(({ before, after }) => before || after);
  }

  /** A sparse checkout leaves files off the disk that are still in the tree. The index has them. */
  async *#readSparse(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    const folders = new Folders(this.#top);
    const offDisk = new Set(entries.filter(({ path, id }) => id && !folders.stat(path)));
    const stored = this.#index.read([...offDisk], limit);
    try {
      for (const entry of entries) {
        yield offDisk.has(entry) ? await nextContent(stored) : readBounded(`${this.#top}/${entry.path}`, limit);
      }
    } finally {
      await stored.return(undefined);
    }
  }

  async #stagedSince(commit: string): Promise<Change[]> {
    const isClean = commit === this.repo.location.head && (await this.#status()).every((line) => line[0] === ' ');
    return isClean ? [] : this.#index.changesFrom(commit);
  }

  #edited(): Promise<Edits> {
    // Each walks the whole tree, so they run side by side.
    this.#edits ??= Promise.all([this.#modified(), untrackedPaths(this.repo.git, RECORD_PATHSPECS)]).then((lists) => {
      const folders = new Folders(this.#top);
      return new Map(
        lists.flat().map((listed) => {
          const path = listed.replace(/\/$/, '');
          const stats = folders.stat(path);
          return [path, stats && { path, kind: path === listed ? kindOf(stats) : 'submodule', id: '' }];
        }),
      );
    });
    return this.#edits;
  }

  async #modified(): Promise<string[]> {
    return (await this.#status()).filter((line) => line[1] !== ' ').map((line) => line.slice(3));
  }

  /**
   * For each tracked path that differs: a letter for the index, one for the disk, a space and the path.
   * `ls-files --modified` is quicker, but looks through a symlink that has taken a folder's place.
   */
  #status(): Promise<string[]> {
    const options = ['--porcelain', '-z', '--untracked-files=no', '--no-renames', '--ignore-submodules=dirty'];
    this.#lines ??= this.repo.git.fields(['status', ...options, '--', ...RECORD_PATHSPECS]).then((lines) => {
      if (lines.some((line) => line[2] !== ' ')) throw unreadableOutput();
      return lines;
    });
    return this.#lines;
  }
}
