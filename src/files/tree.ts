import type { Stats } from 'node:fs';
import type { Content } from './content.js';

export type Kind = 'file' | 'symlink' | 'submodule' | 'folder' | 'device' | 'unmerged';

export interface Entry {
  /** Relative to the repository root, with `/` between folders. */
  path: string;
  kind: Kind;
  /** Two entries with the same content have the same ID. It is empty for a file that only the disk has. */
  id: string;
}

/** A path that differs, in content or mode, between two trees. */
export interface Change {
  path: string;
  before: Entry | undefined;
  after: Entry | undefined;
}

/** Asks for the content of a regular file. */
export interface ReadRequest {
  entry: Entry;
  /** The content of a larger file is `too-large`. */
  limit: number;
  /** Asks for the first `limit` bytes of a larger file instead. */
  truncate?: boolean;
  /** The entry is from a commit, so Git has its content, whatever is on the disk at its path. */
  isCommitted?: boolean;
}

/** A commit, the index, the working tree or a folder. */
export interface Tree {
  /** Lists at least the entries that match one of these Git pathspecs. */
  list(pathspecs: readonly string[]): Promise<Entry[]>;
  /** Yields the content for each request, in order, in batches of a bounded size. */
  read(requests: readonly ReadRequest[]): AsyncIterable<Content[]>;
}

export function kindOf(stats: Stats): Kind {
  if (stats.isFile()) return 'file';
  if (stats.isSymbolicLink()) return 'symlink';
  return stats.isDirectory() ? 'folder' : 'device';
}

/** An item with the content of each file that it asked for. */
export interface WithContents<Item> {
  item: Item;
  contents: ReadonlyMap<Entry, Content>;
}

/** Reads the files of many items in one pass over the tree, and yields the items in order, in bounded batches. */
export async function* readInBatches<Item>(
  tree: Tree,
  items: readonly Item[],
  requestsOf: (item: Item) => readonly ReadRequest[],
): AsyncGenerator<WithContents<Item>[]> {
  const requests = items.map(requestsOf);
  const arrived: Content[] = [];
  let next = 0;

  const takeCompleteItems = (): WithContents<Item>[] => {
    const batch: WithContents<Item>[] = [];
    let used = 0;
    for (let own = requests[next]; own && used + own.length <= arrived.length; own = requests[++next]) {
      const contents = new Map<Entry, Content>();
      for (const { entry } of own) contents.set(entry, arrived[used++] as Content);
      batch.push({ item: items[next] as Item, contents });
    }
    arrived.splice(0, used);
    return batch;
  };

  yield takeCompleteItems();
  for await (const contents of tree.read(requests.flat())) {
    for (const content of contents) arrived.push(content);
    yield takeCompleteItems();
  }
}

/** Reads a few files at once. The result has no content for an entry that is not a regular file. */
export async function readAll(tree: Tree, entries: readonly Entry[], limit: number): Promise<Map<Entry, Content>> {
  const all = new Map<Entry, Content>();
  const files = entries.filter(({ kind }) => kind === 'file');
  for await (const batch of readInBatches(tree, files, (entry) => [{ entry, limit }])) {
    for (const { item, contents } of batch) all.set(item, contents.get(item) as Content);
  }
  return all;
}
