import { join, resolve } from 'node:path';
import { statOf } from '../files/disk.js';
import type { Repository } from './repository.js';

/** The roots of the clone's working trees that are on this disk, starting with the present one. */
export async function listWorktrees(repo: Repository): Promise<string[]> {
  const fields = await repo.git.fields(['worktree', 'list', '--porcelain', '-z']);
  const roots = fields.flatMap((field) => /^worktree (.*)$/s.exec(field)?.[1] ?? []).map((root) => resolve(root));
  return [...new Set([repo.requireWorkingTree(), ...roots.filter((root) => statOf(join(root, '.git')))])];
}

/** The folder in which Git looks for the hooks of one worktree. It need not exist. */
export async function hooksPathOf(repo: Repository, worktree: string): Promise<string> {
  const git = worktree === repo.location.top ? repo.git : repo.git.elsewhere(worktree);
  const [path = ''] = await git.lines(['rev-parse', '--git-path', 'hooks']);
  return resolve(worktree, path);
}

/** The value in effect, from any configuration file. */
export async function readSetting(repo: Repository, key: string): Promise<string | undefined> {
  return (await repo.git.fields(['config', '-z', '--get', key], { mayFail: true }))[0];
}

/** Sets a key in the clone's own configuration, or removes it. Returns whether that changed anything. */
export async function writeSetting(repo: Repository, key: string, value: string | undefined): Promise<boolean> {
  const [present] = await repo.git.fields(['config', '--local', '-z', '--get', key], { mayFail: true });
  if (present === value) return false;
  // The runner allows a command to write only the keys that it was configured with.
  const git = repo.git.configured([[key, value ?? '']]);
  await git.run(['config', '--local', ...(value === undefined ? ['--unset-all', key] : ['--replace-all', key, value])]);
  return true;
}
