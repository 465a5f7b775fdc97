import { createHash, type Hash, hash } from 'node:crypto';
import { readPieces } from './disk.js';

export function newHash(): Hash {
  return createHash('sha256');
}

/** A digest as all three kinds of record write it. */
export function finish(running: Hash): string {
  return `sha256:${running.digest('hex')}`;
}

/** The digest of the parts, joined with nothing between them. */
export function digestOf(...parts: readonly (string | Buffer)[]): string {
  const [only] = parts;
  if (only !== undefined && parts.length === 1) return `sha256:${hash('sha256', only)}`;
  return finish(parts.reduce((running, part) => running.update(part), newHash()));
}

/** Adds a regular file to a running hash, in constant memory. */
export function feedFile(running: Hash, path: string, size: number): Hash {
  readPieces(path, size, (piece) => running.update(piece));
  return running;
}
