import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { rootPath } from '../digests/workspace.js';
import { withLock } from '../files/lock.js';
import { namesAtTips } from '../git/branches.js';
import { listWorktrees } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { TASKS_PATH, tasksAround } from '../tasks/paths.js';
import { type Draft, withDraft } from './draft.js';
import { numberOf, tasksIn } from './locate.js';

/** Gives `use` an ID above all that this clone knows of, while no other writer can take it. */
export function withNextId<T>(
  repo: Repository,
  root: string,
  use: (taskId: string, draft: Draft) => Promise<T>,
): Promise<T> {
  const work = (): Promise<T> => withDraft(root, async (draft) => use(await nextId(repo, root), draft));
  // Only the Git directory is shared with the other worktrees, and an agent's sandbox may keep it read-only.
  const { commonFolder } = repo.location;
  return isWritable(commonFolder) ? withLock(join(commonFolder, 'continuation-guard-tasks.lock'), work) : work();
}

async function nextId(repo: Repository, root: string): Promise<string> {
  const prefix = rootPath(repo, root);
  const [worktrees, names] = await Promise.all([listWorktrees(repo), namesAtTips(repo, prefix + TASKS_PATH)]);
  const tasks = [
    ...worktrees.flatMap((top) => tasksIn(join(top, prefix))),
    ...names.flatMap((name) => tasksAround(`${TASKS_PATH}/${name}`)),
  ];
  const [highest = 0n] = tasks.map(numberOf).sort((a, b) => Number(b - a));
  return `TASK-${String(highest + 1n).padStart(3, '0')}`;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
