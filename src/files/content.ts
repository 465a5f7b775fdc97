import { grouped } from '../base/phrases.js';

/** Why a file's bytes were not loaded. */
export type Unloaded = 'absent' | 'not-regular' | 'too-large';

export type Content = Buffer | Unloaded;

export function unreadable(reason: Unloaded, limit: number): string {
  return {
    absent: 'There is no such file.',
    'not-regular': 'This must be a regular file, not a symlink, folder or device.',
    'too-large': `The file is over the limit of ${grouped(limit)} bytes.`,
  }[reason];
}

/** Joins the pieces of a file. They need only reach past the limit, not to the end of the file. */
export function contentOf(pieces: readonly Buffer[], limit: number, truncate = false): Content {
  const bytes = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
  if (bytes.length <= limit) return bytes;
  return truncate ? bytes.subarray(0, limit) : 'too-large';
}
