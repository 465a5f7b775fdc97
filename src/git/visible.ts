import { Folders } from '../files/folders.js';
import { type IndexEntry, indexEntries } from './index-entries.js';
import type { Repository } from './repository.js';
import type { Git } from './runner.js';

/** Lists the paths under Git's folder that are untracked and not ignored. A nested repository ends in `/`. */
export function untrackedPaths(git: Git, pathspecs: readonly string[] = []): Promise<string[]> {
  return git.fields(['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs]);
}

/** Lists the paths under Git's folder that are tracked, or untracked and not ignored, relative to that folder. */
export async function visiblePaths(git: Git): Promise<string[]> {
  const lists = await Promise.all([git.fields(['ls-files', '-z', '--cached']), untrackedPaths(git)]);
  // An unmerged path is listed once for each side.
  return [...new Set(lists.flat())];
}

/** Lists the index entries under a folder that can change while the disk does not: submodules, and skipped files. */
export async function detachedEntries(repo: Repository, folder: string): Promise<IndexEntry[]> {
  const entries = await indexEntries(repo.git.with({}, folder));
  return entries.filter(({ kind, mark }) => kind === 'submodule' || mark === 'skip-worktree');
}

/** Lists the visible paths under a folder, with those of its submodules and nested repositories. */
export function visiblePathsWithin(repo: Repository, folder: string): Promise<string[]> {
  return listRecursively(repo.git.with({}, folder));
}

async function listRecursively(git: Git): Promise<string[]> {
  const [entries, untracked] = await Promise.all([indexEntries(git), untrackedPaths(git)]);
  const submodules = entries.filter(({ kind }) => kind === 'submodule').map(({ path }) => path);
  const nested = untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  const folders = new Folders(git.folder);
  const inner = [...new Set([...submodules, ...nested])]
    .filter((path) => folders.stat(`${path}/.git`))
    .map(async (path) => {
      const found = await listRecursively(git.elsewhere(`${git.folder}/${path}`));
      return found.map((name) => `${path}/${name}`);
    });
  const own = new Set([...entries.map(({ path }) => path), ...untracked.map((path) => path.replace(/\/$/, ''))]);
  return [[...own], ...(await Promise.all(inner))].flat();
}

/** Returns what `git rev-parse HEAD` and `git ls-files --stage -z` print, for a digest that is defined over that. */
export async function rawHeadAndIndex(git: Git): Promise<[head: Buffer, index: Buffer]> {
  const [head, index] = await Promise.all([git.run(['rev-parse', 'HEAD']), git.run(['ls-files', '--stage', '-z'])]);
  return [head.output, index.output];
}

/** Whether the ignore rules cover a path, tracked or not. */
export async function isIgnored(git: Git, path: string): Promise<boolean> {
  return (await git.run(['check-ignore', '--quiet', '--no-index', '--', path], { mayFail: true })).succeeded;
}
