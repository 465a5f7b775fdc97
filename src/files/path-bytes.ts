import { isUtf8 } from 'node:buffer';

// A file name need not be UTF-8. Replacing its odd bytes would make two files look like one, so each
// is kept as a lone surrogate, which no real UTF-8 decodes to, and turned back for the file system.
const ESCAPE = 0xdc00;
const ESCAPED = /([\udc80-\udcff])/u;

/** Decodes a path, or Git output that holds paths, without loss. */
export function decodePaths(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8');
  return bytes.toString('latin1').replace(/[\x80-\xff]+/g, (run) => {
    const raw = Buffer.from(run, 'latin1');
    return isUtf8(raw) ? raw.toString('utf8') : String.fromCharCode(...Array.from(raw, (byte) => ESCAPE + byte));
  });
}

/** The inverse of `decodePaths`. Ordinary text stays a string, which Node takes as UTF-8. */
export function encodePath(path: string): string | Buffer {
  if (!ESCAPED.test(path)) return path;
  const parts = path.split(ESCAPED);
  return Buffer.concat(parts.map((part, i) => (i % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part))));
}
