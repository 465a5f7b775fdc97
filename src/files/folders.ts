import { realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { statOf } from './disk.js';

/** The folder that holds a `/`-separated relative path; empty at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The nearest folder at or above `start` that passes the test. */
export function nearest(start: string, test: (folder: string) => boolean): string | undefined {
  if (test(start)) return start;
  return dirname(start) === start ? undefined : nearest(dirname(start), test);
}

/** What a chain of folders turns out to be: the first link in it that is not a folder decides. */
export type FolderState = 'folder' | 'absent' | 'symlink' | 'file';

/** Looks at each folder under a root once, so that no path is followed through a symlink. */
export class Folders {
  readonly #states = new Map<string, FolderState>([['', 'folder']]);

  constructor(readonly root: string) {}

  above(path: string): FolderState {
    const parent = parentOf(path);
    let state = this.#states.get(parent);
    if (!state) {
      const higher = this.above(parent);
      state = higher === 'folder' ? stateOf(statOf(`${this.root}/${parent}`)) : higher;
      this.#states.set(parent, state);
    }
    return state;
  }

  /** What is at a path, if real folders lead to it. */
  stat(path: string): Stats | undefined {
    return this.above(path) === 'folder' ? statOf(`${this.root}/${path}`) : undefined;
  }
}

function stateOf(stats: Stats | undefined): FolderState {
  if (!stats) return 'absent';
  if (stats.isSymbolicLink()) return 'symlink';
  return stats.isDirectory() ? 'folder' : 'file';
}

/** Resolves symlinks as far as the path exists. */
export function realPath(path: string): string {
  return statOf(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

/** The way from a folder to a path inside it, with forward slashes. */
export function pathBelow(folder: string, path: string): string | undefined {
  const way = relative(folder, path).replaceAll(sep, '/');
  return isAbsolute(way) || way.split('/')[0] === '..' ? undefined : way;
}
