import { GuardError } from '../base/guard-error.js';
import type { Content } from '../files/content.js';
import type { Entry } from '../files/tree.js';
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
  readonly #sizes = new Map<string, number>();
  readonly #expected = new Map<string, Entry>();
  #queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly git: Git,
    private readonly download?: Download,
  ) {}

  get isPartial(): boolean {
    return this.download !== undefined;
  }

  /** Names blobs that will be read, to be downloaded and measured along with the next that are. */
  expect(entries: readonly (Entry | undefined)[]): void {
    for (const entry of entries) {
      if (entry && isBlob(entry) && !this.#sizes.has(entry.id)) this.#expected.set(entry.id, entry);
    }
  }

  /** Makes sure that the blobs are at hand. Left to itself, a partial clone would download them one by one. */
  secure(entries: readonly (Entry | undefined)[]): Promise<void> {
    this.expect(entries);
    const batch = [...this.#expected.values()];
    this.#expected.clear();
    const measured = this.#queue.then(() => this.#measure(batch.filter(({ id }) => !this.#sizes.has(id))));
    this.#queue = measured.catch(() => undefined);
    return measured;
  }

  async *read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    const files = entries.filter(({ kind }) => kind === 'file');
    if (files.length > 0) await this.secure(files);
    const fits = ({ id }: Entry): boolean => (this.#sizes.get(id) as number) <= limit;
    const batches = this.#wholeBlobs(files.filter(fits));
    try {
      let batch: Buffer[] = [];
      for (const entry of entries) {
        if (entry.kind !== 'file') yield 'not-regular';
        else if (!fits(entry)) yield 'too-large';
        else {
          while (batch.length === 0) batch = (await batches.next()).value ?? failCutOff();
          yield batch.shift() as Buffer;
        }
      }
    } finally {
      await batches.return(undefined);
    }
  }

  async *#wholeBlobs(entries: readonly Entry[]): AsyncGenerator<Buffer[], undefined> {
    let begun: Buffer[] = [];
    for await (const pieces of this.pieces(entries)) {
      const blobs: Buffer[] = [];
      for (const { bytes, last } of pieces) {
        begun.push(bytes);
        if (!last) continue;
        blobs.push(begun.length === 1 ? bytes : Buffer.concat(begun));
        begun = [];
      }
      yield blobs;
    }
  }

  /** The blobs in order, in as many pieces at a time as Git has printed, so that any size takes constant memory. */
  async *pieces(entries: readonly Entry[]): AsyncGenerator<Piece[], undefined> {
    if (entries.length === 0) return;
    if (this.isPartial) await this.secure(entries);
    let header = '';
    /** Bytes to the end of the present blob, with the line feed that follows it. */
    let left = 0;
    let index = 0;
    for await (const chunk of this.git.stream(['cat-file', '--batch', '--buffer'], { input: idsOf(entries) })) {
      const pieces: Piece[] = [];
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
          pieces.push({ entry: entries[index - 1] as Entry, bytes, last: left === 0 });
          at += count;
        }
      }
      yield pieces;
    }
    if (index < entries.length || left > 0) failCutOff();
  }

  async #measure(blobs: readonly Entry[]): Promise<void> {
    if (blobs.length === 0) return;
    const input = idsOf(blobs);
    await this.download?.(input);
    const headers = await this.git.lines(['cat-file', '--batch-check', '--buffer'], { input });
    for (const [index, blob] of blobs.entries()) this.#sizes.set(blob.id, sizeIn(headers[index] ?? '', blob));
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

function failCutOff(): never {
  throw new GuardError('The output of git cat-file was cut off. Run the command again.');
}
