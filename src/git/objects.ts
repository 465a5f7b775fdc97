import type { Content } from '../files/content.js';
import type { Entry } from '../files/tree.js';
import { GuardError } from '../guard-error.js';
import type { Git } from './runner.js';

/** Downloads those of the blobs that a partial clone lacks, in one request. */
export type Download = (ids: readonly string[]) => Promise<void>;

export interface Piece {
  entry: Entry;
  bytes: Buffer;
  /** Whether it ends its blob. */
  last: boolean;
}

/** Reads blobs in batches: two processes for any number of them. */
export class Objects {
  readonly #wanted = new Set<string>();
  readonly #requested = new Set<string>();
  #downloads: Promise<void> = Promise.resolve();

  constructor(
    private readonly git: Git,
    private readonly download?: Download,
  ) {}

  get isPartial(): boolean {
    return this.download !== undefined;
  }

  /** Names blobs to download along with the next that are needed. */
  expect(entries: readonly (Entry | undefined)[]): void {
    if (!this.download) return;
    for (const entry of entries)
      if (entry && isBlob(entry) && !this.#requested.has(entry.id)) this.#wanted.add(entry.id);
  }

  /** Makes sure that the blobs are at hand. Left to itself, Git would download them one by one. */
  async secure(entries: readonly (Entry | undefined)[]): Promise<void> {
    this.expect(entries);
    const ids = [...this.#wanted];
    this.#wanted.clear();
    for (const id of ids) this.#requested.add(id);
    if (ids.length > 0) this.#downloads = this.#downloads.then(() => this.download?.(ids));
    await this.#downloads;
  }

  async *read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    const files = entries.filter(({ kind }) => kind === 'file');
    const sizes = await this.#sizes(files);
    const pieces = this.pieces(files.filter((_, index) => (sizes[index] as number) <= limit));
    try {
      let index = 0;
      for (const { kind } of entries) {
        if (kind !== 'file') yield 'not-regular';
        else if ((sizes[index++] as number) > limit) yield 'too-large';
        else yield await whole(pieces);
      }
    } finally {
      await pieces.return(undefined);
    }
  }

  /** The blobs in order, each in one piece or more, so that any size takes constant memory. */
  async *pieces(entries: readonly Entry[]): AsyncGenerator<Piece, undefined> {
    if (entries.length === 0) return;
    await this.secure(entries);
    let header = '';
    /** Bytes to the end of the present blob, with the line feed that follows it. */
    let left = 0;
    let index = 0;
    for await (const chunk of this.git.stream(['cat-file', '--batch', '--buffer'], { input: idsOf(entries) })) {
      for (let at = 0; at < chunk.length; ) {
        if (left === 0) {
          const end = chunk.indexOf(10, at);
          header += chunk.toString('latin1', at, end < 0 ? undefined : end);
          if (end < 0) break;
          left = sizeIn(header, entries[index++]) + 1;
          header = '';
          at = end + 1;
        } else {
          const count = Math.min(left, chunk.length - at);
          left -= count;
          const bytes = chunk.subarray(at, at + count - Number(left === 0));
          yield { entry: entries[index - 1] as Entry, bytes, last: left === 0 };
          at += count;
        }
      }
    }
    if (index < entries.length || left > 0) throw cutOff();
  }

  async #sizes(files: readonly Entry[]): Promise<number[]> {
    if (files.length === 0) return [];
    await this.secure(files);
    const headers = await this.git.lines(['cat-file', '--batch-check', '--buffer'], { input: idsOf(files) });
    return files.map((file, index) => sizeIn(headers[index] ?? '', file));
  }
}

/** The `Download` of a repository whose promisor remote has this name. */
export async function downloadBlobs(
  git: Git,
  remote: string,
  ids: readonly string[],
  patience?: number,
): Promise<void> {
  await git
    .configured([['fetch.negotiationAlgorithm', 'noop']])
    .run(['fetch', ...FETCH_OPTIONS, '--stdin', '--', remote], { input: ids, patience });
}

export const FETCH_OPTIONS: readonly string[] = [
  '--filter=blob:none',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
  '--no-write-commit-graph',
  '--progress',
];

function isBlob({ kind, id }: Entry): boolean {
  return id !== '' && (kind === 'file' || kind === 'symlink');
}

function idsOf(entries: readonly Entry[]): string[] {
  return entries.map(({ id }) => id);
}

function sizeIn(header: string, entry: Entry | undefined): number {
  const size = entry && header.startsWith(`${entry.id} blob `) ? header.slice(entry.id.length + 6) : '';
  if (/^\d+$/.test(size)) return Number(size);
  throw new GuardError(`Git does not have the content of ${entry?.path}. Fetch again, or run git fsck.`);
}

async function whole(pieces: AsyncGenerator<Piece, undefined>): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (;;) {
    const { value } = await pieces.next();
    if (!value) throw cutOff();
    if (value.last) return parts.length === 0 ? value.bytes : Buffer.concat([...parts, value.bytes]);
    parts.push(value.bytes);
  }
}

function cutOff(): GuardError {
  return new GuardError('The output of git cat-file was cut off. Run the command again.');
}
