import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { Folders } from './folders.js';

/** The absolute form of a path from a record. It is refused, never normalised, if it could lead out of `root`. */
export function safePath(root: string, path: string): string {
  const fault = faultOf(root, path);
  if (fault) throw new GuardError(`The path ${quoted(path)} is refused: ${fault}.`);
  return `${root}/${path}`;
}

function faultOf(root: string, path: string): string | undefined {
  const parts = path.split('/');
  if (/[\\\0]/.test(path)) return 'it has a backslash or a NUL. Write / between folders';
  if (/^(?:[A-Za-z]:|\/)/.test(path)) return "it is absolute. Write it from the project's root";
  if (parts.some((part) => /^\.{0,2}$/.test(part))) return 'a part of it is empty, "." or "..". Write it plainly';
  if (parts[0] === '.git') return 'it is inside .git';
  const folders = new Folders(root);
  const hasLink = folders.above(path) === 'symlink' || folders.stat(path)?.isSymbolicLink();
  return hasLink ? 'it is, or leads through, a symlink. Use the real file' : undefined;
}
