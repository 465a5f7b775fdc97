import { relative, sep } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import type { ReportProgress } from '../base/progress.js';
import type { Repository } from '../git/repository.js';
import { visiblePathsWithin } from '../git/visible.js';
import { isBlocked } from '../tasks/policy.js';
import { diskManifest, type Manifest } from './manifest.js';

/** Returns a folder's path from the top of the working tree: empty, or ending in `/`. */
export function rootPath(repo: Repository, folder: string): string {
  const parts = relative(repo.requireWorkingTree(), folder).split(sep).filter(Boolean);
  if (parts[0] !== '..') return parts.map((part) => `${part}/`).join('');
  throw new GuardError(`The nearest .wep, in ${folder}, is outside this repository. Run the command in its own.`);
}

/** Lists the paths that Git sees under a root, split by whether the policy lets them be read. */
export async function workspacePaths(
  repo: Repository,
  folder: string,
  patterns: readonly string[],
): Promise<{ readable: string[]; blocked: string[] }> {
  const readable: string[] = [];
  const blocked: string[] = [];
  for (const path of await visiblePathsWithin(repo, folder)) {
    (isBlocked(patterns, path) ? blocked : readable).push(path);
  }
  return { readable, blocked };
}

/** Computes the manifest of a root in the working tree. */
export async function workingManifest(
  repo: Repository,
  folder: string,
  patterns: readonly string[],
  onProgress?: ReportProgress,
): Promise<Manifest> {
  return diskManifest(folder, (await workspacePaths(repo, folder, patterns)).readable, onProgress);
}
