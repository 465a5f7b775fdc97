import { copyFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { statOf } from '../files/disk.js';
import type { Change } from '../files/tree.js';
import { parseChanges, RAW_DIFF } from './changes.js';
import type { Repository } from './repository.js';
import { CommitTree } from './trees.js';

export interface FrozenTree {
  tree: CommitTree;
  /** What no tree can hold: submodules with work of their own that is not committed. */
  unrecorded: Change[];
}

/** The tree that `git add -A` would stage, made with a copy of the index and a temporary object folder. */
export async function withFrozenWorkingTree<T>(repo: Repository, use: (frozen: FrozenTree) => Promise<T>): Promise<T> {
  const top = repo.requireWorkingTree();
  return repo.overlaid(async (view, folder) => {
    const index = join(folder, 'index');
    const stats = statOf(repo.location.indexFile);
    if (stats) {
      copyFileSync(repo.location.indexFile, index);
      // Git tells from the index's own time which entries were edited too soon after it to trust.
      utimesSync(index, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    const git = view.git.with({ GIT_INDEX_FILE: index }).configured([
      ['core.splitIndex', 'false'],
      ['core.ignoreStat', 'false'],
      ['core.safecrlf', 'false'],
      ['core.hooksPath', '/dev/null'],
    ]);

    // An edit to a file that is marked "assume unchanged" or "skip worktree" is still an edit.
    const marked = (await git.fields(['ls-files', '-v', '-z'])).filter(
      (line) => /^[a-z]/.test(line) || line.startsWith('S'),
    );
    const onDisk = marked.filter((line) => !/^s/i.test(line) || statOf(`${top}/${line.slice(2)}`));
    if (onDisk.length > 0) {
      const input = onDisk.map((line) => `${line.slice(2)}\0`).join('');
      for (const flag of ['--no-assume-unchanged', '--no-skip-worktree']) {
        await git.run(['update-index', flag, '-z', '--stdin'], { input });
      }
    }

    await git.run(['add', '--all', '--sparse']).catch((error: Error) => {
      const nested = /'(.*)' does not have a commit checked out/.exec(error.message)?.[1];
      throw nested ? new GuardError(`${nested} is a repository with no commit. Commit in it, or ignore it.`) : error;
    });
    const id = (await git.text(['write-tree', '--missing-ok'])).trim();
    const unrecorded = parseChanges(await git.fields(['diff-files', ...RAW_DIFF]));
    return use({ tree: new CommitTree(view, id), unrecorded });
  });
}
