// Where the hooks or their manager's configuration are files of the worktree, a worktree can lack our check.
// Git 2.54 and later also run hooks that the configuration names, so hooks/fallback.gitconfig names ours. It takes
// nothing away from the user's set-up, and Git skips the entry if the copy of the tool is gone.
//
// Redirecting core.hooksPath would reach older versions too, but is not safe. Tools such as Git LFS would write their
// hooks over the forwarders of every worktree, and pre-commit would refuse to install.

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { writeInclude } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { COPY, GIT_DIRECTORY, type Hook } from './shell.js';
import type { Transaction } from './transaction.js';

const INCLUDED = `${COPY}/hooks/fallback.gitconfig`;

/** A transaction cannot undo this, so no change to a file may follow it. */
export async function addFallback(files: Transaction, repo: Repository): Promise<void> {
  if (await writeInclude(repo, INCLUDED, true)) {
    files.note('Registered the fallback hooks in', join(repo.location.commonFolder, 'config'));
  }
}

/** A transaction cannot undo this, so no change to a file may follow it. */
export async function removeFallback(files: Transaction, repo: Repository): Promise<void> {
  if (await writeInclude(repo, INCLUDED, false)) {
    files.note('Removed the fallback hooks from', join(repo.location.commonFolder, 'config'));
  }
}

/** Whether Git runs our check for a hook in this worktree although the hook's file does not. */
export function fallbackApplies(worktree: string, hook: Hook): boolean {
  const command = `sh ${GIT_DIRECTORY}/${COPY}/hooks/fallback applies ${hook}`;
  return spawnSync('sh', ['-c', command], { cwd: worktree, stdio: 'ignore' }).status === 0;
}
