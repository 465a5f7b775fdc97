import { INDEX_DIFF } from './changes.js';
import { unreadableOutput } from './errors.js';
import type { Repository } from './repository.js';

/** A file, symlink or submodule as a Git tree records it. */
export interface ListedEntry {
  /** Six octal digits, such as `100644`. */
  mode: string;
  id: string;
  /** Relative to the repository root. */
  path: string;
}

/** Lists the whole of a commit or a tree, in Git's order. It needs no blob. */
export async function listTree(repo: Repository, id: string): Promise<ListedEntry[]> {
  return (await repo.git.fields(['ls-tree', '-r', '-z', '--full-tree', id])).map((line) => {
    // A line is `<mode> <type> <id>`, a tab and the path.
    const tab = line.indexOf('\t');
    if (tab < 0) throw unreadableOutput();
    return { mode: line.slice(0, 6), id: line.slice(line.indexOf(' ', 7) + 1, tab), path: line.slice(tab + 1) };
  });
}

/** Lists what a commit made now would hold, in Git's order. There is no such list while a path is unmerged. */
export async function listIndex(repo: Repository): Promise<ListedEntry[] | undefined> {
  repo.requireWorkingTree();
  const fields = await repo.git.fields([...INDEX_DIFF, repo.emptyTree, '--']);
  const entries: ListedEntry[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [, mode, , id, status] = (fields[index] as string).split(' ');
    const path = fields[index + 1];
    if (!mode || !id || !path) throw unreadableOutput();
    if (status === 'U') return undefined;
    entries.push({ mode, id, path });
  }
  return entries;
}
