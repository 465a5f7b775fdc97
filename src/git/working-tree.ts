import type { Content } from '../files/content.js';
import { readListed } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { type Change, type Entry, kindOf, type ReadRequest } from '../files/tree.js';
import { readBlobs } from './blobs.js';
import { unreadableOutput } from './errors.js';
import { clearMarks, withIndexCopy } from './index-copy.js';
import { type IndexEntry, indexEntries } from './index-entries.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';
import { type GitTree, IndexTree } from './trees.js';
import { untrackedPaths } from './visible.js';

const BATCH_BYTES = 1 << 18;

/** The index, and how the disk differs from it. */
interface Scan {
  index: IndexEntry[];
  /** What the disk has at each path where it differs from the index. A deleted file has no entry. */
  edits: Map<string, Entry | undefined>;
  /** The paths of the files that a sparse checkout leaves off the disk. They are still part of the tree. */
  offDisk: Set<string>;
  hasStagedChanges: boolean;
}

/** The files on the disk that are tracked, or untracked and not ignored, as far as they match some pathspecs. */
export class WorkingTree implements GitTree {
  readonly #top: string;
  #tracked: Promise<IndexEntry[]> | undefined;
  #scan: Promise<Scan> | undefined;

  constructor(
    readonly repo: Repository,
    private readonly pathspecs: readonly string[],
  ) {
    this.#top = repo.requireWorkingTree();
  }

  /** Lists the index. That takes much less time than `list`, which must wait for Git to walk the disk. */
  trackedEntries(): Promise<IndexEntry[]> {
    this.#tracked ??= indexEntries(this.repo.git, this.pathspecs);
    return this.#tracked;
  }

  async list(): Promise<Entry[]> {
    const { index, edits } = await this.#scanOnce();
    if (edits.size === 0) return index;
    return [...index.filter(({ path }) => !edits.has(path)), ...[...edits.values()].filter((entry) => !!entry)];
  }

  async *read(requests: readonly ReadRequest[]): AsyncGenerator<Content[]> {
    const { offDisk } = await this.#scanOnce();
    const isInGit = ({ entry, isCommitted }: ReadRequest): boolean => isCommitted || offDisk.has(entry.path);
    const blobs = oneByOne(readBlobs(this.repo, requests.filter(isInGit)));
    try {
      let batch: Content[] = [];
      let bytes = 0;
      for (const request of requests) {
        const { entry, limit, truncate } = request;
        const content: Content = isInGit(request)
          ? (await blobs.next()).value
          : readListed(`${this.#top}/${entry.path}`, limit, truncate);
        batch.push(content);
        bytes += content.length;
        if (bytes < BATCH_BYTES) continue;
        yield batch;
        batch = [];
        bytes = 0;
      }
      yield batch;
    } finally {
      await blobs.return(undefined);
    }
  }

  async changesFrom(commit: string): Promise<Change[]> {
    const { index, edits, hasStagedChanges } = await this.#scanOnce();
    const isIndexSame = commit === this.repo.location.head && !hasStagedChanges;
    const staged = isIndexSame ? [] : await new IndexTree(this.repo).changesFrom(commit, this.pathspecs);
    if (edits.size === 0) return staged;

    const committed = new Map<string, Entry | undefined>();
    for (const entry of index) if (edits.has(entry.path)) committed.set(entry.path, entry);
    for (const { path, before } of staged) committed.set(path, before);
    return [
      ...staged.filter(({ path }) => !edits.has(path)),
      ...Array.from(edits, ([path, after]) => ({ path, before: committed.get(path), after })),
    ].filter(({ before, after }) => before || after);
  }

  #scanOnce(): Promise<Scan> {
    this.#scan ??= scan(this.repo, this.pathspecs, this.trackedEntries());
    return this.#scan;
  }
}

async function scan(repo: Repository, pathspecs: readonly string[], tracked: Promise<IndexEntry[]>): Promise<Scan> {
  const [entries, plainStatus, untracked] = await Promise.all([
    tracked,
    statusLines(repo.git, pathspecs),
    untrackedPaths(repo.git, pathspecs),
  ]);
  const status = (await statusBehindMarks(repo, entries, pathspecs)) ?? plainStatus;
  const folders = new Folders(repo.location.top);
  const modified = status.filter((line) => line[1] !== ' ').map((line) => line.slice(3));
  const edits: Scan['edits'] = new Map(
    [...modified, ...untracked].map((listed) => {
      const path = listed.replace(/\/$/, '');
      const stats = folders.stat(path);
      return [path, stats && { path, kind: path === listed ? kindOf(stats) : 'submodule', id: '' }];
    }),
  );
  // An entry from `git add -N` only holds a place in the index.
  const intended = new Set(status.filter((line) => line.startsWith(' A')).map((line) => line.slice(3)));
  return {
    index: intended.size > 0 ? entries.filter(({ path }) => !intended.has(path)) : entries,
    edits,
    offDisk: new Set(entries.filter(({ path, mark }) => mark && !folders.stat(path)).map(({ path }) => path)),
    hasStagedChanges: status.some((line) => line[0] !== ' '),
  };
}

/**
 * Returns a line for each tracked path that differs: a letter for the index, one for the disk, a space and the path.
 * `ls-files --modified` is quicker, but it looks through a symlink that has taken a folder's place.
 */
async function statusLines(git: Git, pathspecs: readonly string[]): Promise<string[]> {
  const options = ['--porcelain', '-z', '--untracked-files=no', '--no-renames', '--ignore-submodules=dirty'];
  const lines = await git.fields(['status', ...options, '--', ...pathspecs]);
  if (lines.some((line) => line[2] !== ' ')) throw unreadableOutput();
  return lines;
}

/** Asks again without the marks that hide edits from Git, if any entry has one. */
async function statusBehindMarks(
  repo: Repository,
  entries: readonly IndexEntry[],
  pathspecs: readonly string[],
): Promise<string[] | undefined> {
  if (!entries.some(({ mark }) => mark)) return undefined;
  return withIndexCopy(repo, async (git) =>
    (await clearMarks(git, entries)).length > 0 ? statusLines(git, pathspecs) : undefined,
  );
}

async function* oneByOne(batches: AsyncIterable<Content[]>): AsyncGenerator<Content> {
  for await (const batch of batches) yield* batch;
}
