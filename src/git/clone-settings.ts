import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { statOf } from '../files/disk.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';

/** The roots of the clone's working trees that are on this disk, starting with the present one. */
export async function listWorktrees(repo: Repository): Promise<string[]> {
  const fields = await repo.git.fields(['worktree', 'list', '--porcelain', '-z']);
  const roots = fields.flatMap((field) => /^worktree (.*)$/s.exec(field)?.[1] ?? []).map((root) => resolve(root));
  return [...new Set([repo.requireWorkingTree(), ...roots.filter((root) => statOf(join(root, '.git')))])];
}

/**
 * Returns the folder in which Git looks for the hooks of one worktree. It need not exist. There is none if the worktree
 * belongs to another clone, as those of a copied clone do.
 */
export async function hooksPathOf(repo: Repository, worktree: string): Promise<string | undefined> {
  const [path = '', common = ''] = await gitIn(repo, worktree).lines([
    'rev-parse',
    '--git-path',
    'hooks',
    '--git-common-dir',
  ]);
  const isOurs = realpathSync.native(resolve(worktree, common)) === realpathSync.native(repo.location.commonFolder);
  return isOurs ? resolve(worktree, path) : undefined;
}

/** Lists a worktree's tracked files that have one of these names, in any folder. */
export function trackedFilesNamed(repo: Repository, worktree: string, names: readonly string[]): Promise<string[]> {
  return gitIn(repo, worktree).fields(['ls-files', '-z', '--', ...names.map((name) => `:(glob)**/${name}`)]);
}

function gitIn({ git, location }: Repository, worktree: string): Git {
  return worktree === location.top ? git : git.elsewhere(worktree);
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

/**
 * Makes the clone's configuration include a file, or ends that. `path` starts at the Git directory, so the entry
 * survives a move of the clone. Returns whether that changed anything.
 */
export async function writeInclude(repo: Repository, path: string, isWanted: boolean): Promise<boolean> {
  const key = 'include.path';
  // The user may include other files too.
  const present = await repo.git.fields(['config', '--local', '-z', '--get-all', key], { mayFail: true });
  if (present.includes(path) === isWanted) return false;
  const change = isWanted ? ['--add'] : ['--fixed-value', '--unset-all'];
  // The runner needs the key in the environment, where Git would refuse a relative path.
  await repo.git.configured([[key, '/dev/null']]).run(['config', '--local', ...change, key, path]);
  return true;
}
