import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { statOf } from '../files/disk.js';
import type { Repository } from '../git/repository.js';

export interface HooksFolder {
  path: string;
  isHusky: boolean;
  /** `tree`: its files get committed. `outside`: other repositories may use it too. */
  home: 'git' | 'tree' | 'outside';
}

export type Manager = 'lefthook' | 'pre-commit';

const LEFTHOOK_FILES = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((name) =>
  ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((extension) => `${name}.${extension}`),
);

/** Where the user's own hook scripts are. */
export async function findHooksFolder(repo: Repository): Promise<HooksFolder> {
  const top = repo.requireWorkingTree();
  const { commonFolder } = repo.location;
  const [configured = ''] = await repo.git.lines(['rev-parse', '--git-path', 'hooks']);
  const active = realPath(resolve(top, configured));
  // husky 9 points Git at a generated folder, `_`, whose scripts run those one level up.
  const isHusky = basename(active) === '_' && (basename(dirname(active)) === '.husky' || !!statOf(join(active, 'h')));
  const path = isHusky ? dirname(active) : active;

  const mainTree = basename(commonFolder) === '.git' ? dirname(commonFolder) : top;
  if (contains(realPath(commonFolder), path)) return { path, isHusky, home: 'git' };
  return { path, isHusky, home: contains(top, path) || contains(mainTree, path) ? 'tree' : 'outside' };
}

/** A manager that writes the hook files itself, and would overwrite ours. */
export function findManager(top: string): Manager | undefined {
  if (LEFTHOOK_FILES.some((name) => statOf(join(top, name)))) return 'lefthook';
  return statOf(join(top, '.pre-commit-config.yaml')) ? 'pre-commit' : undefined;
}

/** With symlinks resolved, as far as the path exists. */
function realPath(path: string): string {
  return statOf(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}
