import { encodePath } from '../files/path-bytes.js';

/** A path as part of a URL, byte for byte. */
export function uriPath(path: string): string {
  return Buffer.from(encodePath(path))
    .toString('latin1')
    .replace(/[^\w./~-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}
