import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { GuardError } from '../base/guard-error.js';
import { type Content, contentOf } from './content.js';
import { decodePaths, encodePath } from './path-bytes.js';

// Reads are synchronous: for many small files that is several times faster than the thread pool.

/** Between the `lstat` and the `open`, the file could have become a symlink or a FIFO. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const CHUNK_BYTES = 1 << 18;
let chunk: Buffer | undefined;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** What is at a path, without following a symlink there. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(encodePath(path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}

/** The real path of a folder that the user named. */
export function existingFolder(path: string): string {
  if (statOf(path) && statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new GuardError(`${path} is not a folder. Check the path.`);
}

export function namesIn(folder: string): string[] {
  return readdirSync(encodePath(folder), 'buffer').map(decodePaths);
}

export function linkTarget(path: string): Buffer {
  return readlinkSync(encodePath(path), 'buffer');
}

/** Passes on a regular file's first `size` bytes in pieces. Each piece is overwritten by the next. */
export function readPieces(path: string, size: number, use: (piece: Buffer) => void): void {
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const file = openSync(encodePath(path), READ_FLAGS);
  try {
    for (let left = size; left > 0; ) {
      const count = readSync(file, chunk, 0, Math.min(left, CHUNK_BYTES), null);
      if (count === 0) return;
      use(chunk.subarray(0, count));
      left -= count;
    }
  } finally {
    closeSync(file);
  }
}

/** Reads a regular file. One that is over the limit is not opened, unless `truncate` asks for its start. */
export function readBounded(path: string, limit: number, truncate = false): Content {
  const stats = statOf(path);
  if (!stats) return 'absent';
  if (!stats.isFile()) return 'not-regular';
  return stats.size > limit && !truncate ? 'too-large' : readListed(path, limit, truncate);
}

/** Does what `readBounded` does, without the `lstat`, for a path that was just seen to be a regular file. */
export function readListed(path: string, limit: number, truncate = false): Content {
  const pieces: Buffer[] = [];
  try {
    readPieces(path, limit + 1, (piece) => pieces.push(Buffer.from(piece)));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return 'absent';
    if (hasCode(error, 'ELOOP', 'EISDIR')) return 'not-regular';
    throw error;
  }
  return contentOf(pieces, limit, truncate);
}
