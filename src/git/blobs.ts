import { GuardError } from '../base/guard-error.js';
import { type Content, contentOf } from '../files/content.js';
import type { Entry, ReadRequest } from '../files/tree.js';
import type { Repository } from './repository.js';

/** A part of a blob. */
export interface Piece {
  /** The blob's place in the list that was asked for. */
  index: number;
  bytes: Buffer;
  isLast: boolean;
}

const LINE_FEED = 10;

/** Reads blobs through one Git process. The part of a blob that is over its limit is dropped as it arrives. */
export async function* readBlobs(repo: Repository, requests: readonly ReadRequest[]): AsyncGenerator<Content[]> {
  const entries = requests.map(({ entry }) => entry);
  let kept: Buffer[] = [];
  let size = 0;
  for await (const pieces of streamBlobs(repo, entries)) {
    const contents: Content[] = [];
    for (const { index, bytes, isLast } of pieces) {
      const { limit, truncate } = requests[index] as ReadRequest;
      if (size <= limit) kept.push(bytes);
      size += bytes.length;
      if (!isLast) continue;
      contents.push(contentOf(kept, limit, truncate));
      kept = [];
      size = 0;
    }
    yield contents;
  }
}

/** Yields the blobs in order, in pieces as Git prints them, so that a blob of any size takes constant memory. */
export async function* streamBlobs(repo: Repository, entries: readonly Entry[]): AsyncGenerator<Piece[]> {
  if (entries.length === 0) return;
  await repo.prefetch(entries);
  const output = repo.git.stream(['cat-file', '--batch', '--buffer'], { input: entries.map(({ id }) => id) });

  // For each blob Git prints a header line, the bytes and a line feed. A chunk can end anywhere among them.
  let header = '';
  let bytesLeft = 0;
  let index = -1;
  for await (const chunk of output) {
    const pieces: Piece[] = [];
    for (let at = 0; at < chunk.length; ) {
      if (bytesLeft === 0) {
        const end = chunk.indexOf(LINE_FEED, at);
        header += chunk.toString('latin1', at, end < 0 ? undefined : end);
        if (end < 0) break;
        bytesLeft = sizeIn(header, entries[++index]) + 1;
        header = '';
        at = end + 1;
      } else {
        const count = Math.min(bytesLeft, chunk.length - at);
        bytesLeft -= count;
        const isLast = bytesLeft === 0;
        pieces.push({ index, bytes: chunk.subarray(at, at + count - Number(isLast)), isLast });
        at += count;
      }
    }
    yield pieces;
  }
  if (index < entries.length - 1 || bytesLeft > 0) {
    throw new GuardError('The output of git cat-file was cut off. Run the command again.');
  }
}

function sizeIn(header: string, entry: Entry | undefined): number {
  const size = entry && header.startsWith(`${entry.id} blob `) ? header.slice(entry.id.length + 6) : '';
  if (/^\d+$/.test(size)) return Number(size);
  throw new GuardError(`Git does not have the content of ${entry?.path}. Fetch again, or run git fsck.`);
}
