// Git looks for husky's hooks in a generated folder that is not committed, so a new worktree has no hooks at all.
// We put hooks there that run only our checks. The user's other hooks stay off until husky replaces ours.

import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { statOf } from '../files/disk.js';
import { splitAtBlock } from './block.js';
import { addHooks, hookText, type ManagedHook } from './hook-files.js';
import type { HooksFolder } from './hooks-folder.js';
import { HOOKS, WORKTREE_HOOKS } from './shell.js';
import { listFolder, type Transaction, textOf } from './transaction.js';

export const HUSKY_HOOKS: readonly ManagedHook[] = [...HOOKS, 'post-checkout'];
const IGNORE_ALL = '# continuation-guard wrote this folder.\n*\n';

/** Whether Git's hook is husky's own, which runs the user's script. Git LFS and other tools can overwrite it. */
export function startsHusky(generated: string, hook: string): boolean {
  return !!statOf(join(generated, 'h')) && textOf(join(generated, hook)).includes('/h"');
}

/** Returns the user's start-up file for husky, if that switches every hook off. */
export function findDisablingInitFile(): string | undefined {
  const path = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'husky/init.sh');
  return existsSync(path) && /^(?:export +)?HUSKY=["']?0\b/m.test(readFileSync(path, 'latin1')) ? path : undefined;
}

/** Writes the hooks that post-checkout copies to each new worktree. */
export function prepareNewWorktrees(files: Transaction, folder: HooksFolder, gitDirectory: string): void {
  const path = join(gitDirectory, WORKTREE_HOOKS);
  files.removeDrafts(path);
  files.write(join(path, '.gitignore'), IGNORE_ALL);
  for (const hook of HUSKY_HOOKS) files.write(join(path, hook), hookText({ ...folder, path }, hook), 0o755);
}

/** Guards each hook of a worktree that does not start husky, or whose script in this branch does not have our block. */
export function guardWorktree(files: Transaction, folder: HooksFolder): void {
  const { generated } = folder;
  if (!generated) return;
  const runsOurs = (hook: string): boolean => !!splitAtBlock(textOf(join(folder.path, hook))).block;
  const missing = HUSKY_HOOKS.filter((hook) => !startsHusky(generated, hook) || !runsOurs(hook));
  if (!statOf(join(generated, '.gitignore'))) files.write(join(generated, '.gitignore'), IGNORE_ALL);
  // Nothing in the generated folder is committed, as in the Git directory.
  addHooks(files, { ...folder, path: generated, home: 'git' }, missing);
}

/** Removes a generated folder that we made, once our hooks are out of it. */
export function releaseWorktree(files: Transaction, { generated, path }: HooksFolder): void {
  if (!generated || listFolder(generated).length > 1 || textOf(join(generated, '.gitignore')) !== IGNORE_ALL) return;
  files.remove(generated);
  files.removeIfEmpty(path);
}
