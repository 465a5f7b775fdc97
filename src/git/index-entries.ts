import type { Entry, Kind } from '../files/tree.js';
import { kindOfMode } from './changes.js';
import { unreadableOutput } from './errors.js';
import type { Git } from './runner.js';

export interface IndexEntry extends Entry {
  /** The mode, the object ID and the stage, as Git prints them. */
  version: string;
  /** Git does not compare the entry with the disk if it has one of these marks. */
  mark: 'skip-worktree' | 'assume-unchanged' | undefined;
}

/** Lists the index under Git's folder, relative to that folder. An unmerged path is listed once for each side. */
export async function indexEntries(git: Git, pathspecs: readonly string[] = []): Promise<IndexEntry[]> {
  return (await git.fields(['ls-files', '-z', '-v', '--stage', '--', ...pathspecs])).map(parseLine);
}

/** Lists the entries at or under these paths that have a mark, as those that a sparse checkout keeps off the disk do. */
export async function markedPaths(git: Git, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const entries = await indexEntries(
    git,
    paths.map((path) => `:(literal)${path}`),
  );
  return entries.filter(({ mark }) => mark).map(({ path }) => path);
}

/** A line is `<tag> <mode> <id> <stage>`, a tab and the path. */
function parseLine(line: string): IndexEntry {
  const tab = line.indexOf('\t');
  if (tab !== 51 && tab !== 75) throw unreadableOutput();
  return {
    path: line.slice(tab + 1),
    kind: kindOfMode(line.slice(2, 8)) as Kind,
    id: line.slice(9, tab - 2),
    version: line.slice(2, tab),
    mark: line[0] === 'S' || line[0] === 's' ? 'skip-worktree' : line[0] === 'h' ? 'assume-unchanged' : undefined,
  };
}
