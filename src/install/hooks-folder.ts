import { basename, dirname, join, sep } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { statOf } from '../files/disk.js';
import { pathBelow, realPath } from '../files/folders.js';
import { hooksPathOf, listWorktrees } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { findManager, type Manager } from './managers.js';
import { COPY, DEPENDENCY, GIT_DIRECTORY, shellWord } from './shell.js';
import { textOf } from './transaction.js';

/** Where one worktree's hooks are. */
export interface HooksFolder {
  worktree: string;
  /** The folder of the user's own scripts. */
  path: string;
  /** Under husky 9, the generated folder `_` that Git looks in. Its scripts run those one level up. */
  generated?: string | undefined;
  /** The tool other than husky that writes the hook files. */
  manager?: Manager | undefined;
  /** Files in a `tree` folder get committed. Other repositories may use an `outside` folder too. */
  home: 'git' | 'tree' | 'outside';
  /** A shell word for `path` that a script can use from any folder it was copied to. */
  address: string;
}

/** The hooks folder of each worktree, starting with the present one. */
export async function findHooksFolders(repo: Repository): Promise<[HooksFolder, ...HooksFolder[]]> {
  await repo.requireSupportedGit();
  const worktrees = await listWorktrees(repo);
  const folders: HooksFolder[] = [];
  for (const worktree of worktrees) {
    const configured = await hooksPathOf(repo, worktree).catch((error: unknown) => {
      // Git may refuse another worktree, such as one that belongs to another user.
      if (folders.length === 0) throw error;
    });
    if (!configured) continue;
    const active = realPath(configured);
    const isHusky =
      basename(active) === '_' && (basename(dirname(active)) === '.husky' || !!statOf(join(active, '.gitignore')));
    const path = isHusky ? dirname(active) : active;
    const owner = isHusky ? { generated: active } : { manager: await findManager(repo, worktree, path) };
    folders.push({ worktree, path, ...owner, ...locate(repo, path, worktrees) });
  }
  return folders as [HooksFolder, ...HooksFolder[]];
}

/** Git's default folder, which may hold hooks from before core.hooksPath was set. */
export function defaultHooksPath(repo: Repository): string {
  return join(realPath(repo.location.commonFolder), 'hooks');
}

function locate(repo: Repository, path: string, worktrees: readonly string[]): Pick<HooksFolder, 'home' | 'address'> {
  const inGit = pathBelow(realPath(repo.location.commonFolder), path);
  if (inGit !== undefined) return { home: 'git', address: `${GIT_DIRECTORY}/${shellWord(inGit)}` };
  const [inTree] = worktrees.flatMap((root) => pathBelow(root, path) ?? []).sort((a, b) => a.length - b.length);
  if (inTree !== undefined) return { home: 'tree', address: shellWord(`./${inTree}`) };
  return { home: 'outside', address: shellWord(path.replaceAll(sep, '/')) };
}

/** Where the folder's hooks look for the package before the Git directory: as a path, and as a shell word. */
export function firstChoiceOf({ worktree, path, generated, home, address }: HooksFolder): {
  path: string;
  word: string;
} {
  // Hooks that several repositories share need a copy that all of them can reach.
  if (home === 'outside') return { path: join(path, COPY), word: `${address}/${COPY}` };
  // husky may belong to a project in a subfolder.
  const project = generated && statOf(join(path, '../package.json')) && pathBelow(worktree, dirname(path));
  const dependency = project ? `${project}/${DEPENDENCY}` : DEPENDENCY;
  return { path: join(worktree, dependency), word: shellWord(dependency) };
}

/** Whether core.hooksPath names the `hooks` folder of a copy of this package. */
export function isPackageFolder({ path }: HooksFolder): boolean {
  // In a new worktree the dependency is not there yet.
  if (path.endsWith(join(DEPENDENCY, 'hooks'))) return true;
  return (
    !!statOf(join(path, '../dist/cli/index.js')) &&
    textOf(join(path, 'pre-commit')).includes('}/continuation-guard.sh"\n')
  );
}

/** Throws unless we may change the folder. */
export function requireConsent({ home, path }: HooksFolder, shared: boolean | undefined): void {
  if (statOf(path)?.isDirectory() === false) {
    throw new GuardError(`core.hooksPath is ${path}, which switches hooks off. Unset it with git config.`);
  }
  if (home !== 'outside' || shared) return;
  throw new GuardError(
    `The hooks folder ${path} is outside this repository, and others may use it. Pass --shared to change it, or set core.hooksPath for this repository.`,
  );
}
