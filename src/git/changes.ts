import type { Change, Entry, Kind } from '../files/tree.js';
import { unreadableOutput } from './errors.js';

/** These options compare by path, mode and object ID, whatever the user's configuration or `.gitmodules` says. */
export const RAW_DIFF: readonly string[] = ['--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];

/** This compares the index with a commit. It leaves out an entry from `git add -N`, which would not be committed. */
export const INDEX_DIFF: readonly string[] = ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF];

/** Returns undefined for the mode that Git prints when a side has no such path. */
export function kindOfMode(mode: string | undefined): Kind | undefined {
  if (mode === '100644' || mode === '100755') return 'file';
  if (mode === '120000') return 'symlink';
  if (mode === '160000') return 'submodule';
  if (mode === '000000') return undefined;
  throw unreadableOutput();
}

function entryOf(path: string, mode: string | undefined, id: string): Entry | undefined {
  const kind = kindOfMode(mode);
  return kind && { path, kind, id };
}

/** Parses the output of a diff with `RAW_DIFF`: `:<mode> <mode> <id> <id> <letter>`, and then the path. */
export function parseChanges(fields: readonly string[]): Change[] {
  const changes: Change[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const header = fields[index] as string;
    const path = fields[index + 1];
    const idLength = (header.length - 18) / 2;
    if (!path || header[0] !== ':' || (idLength !== 40 && idLength !== 64)) throw unreadableOutput();
    changes.push({
      path,
      before: entryOf(path, header.slice(1, 7), header.slice(15, 15 + idLength)),
      after: header.endsWith('U')
        ? { path, kind: 'unmerged', id: '' }
        : entryOf(path, header.slice(8, 14), header.slice(16 + idLength, -2)),
    });
  }
  return changes;
}
