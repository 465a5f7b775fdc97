import { Folders } from '../files/folders.js';
import type { Git } from './runner.js';

/** The paths under Git's folder that are untracked and not ignored. A nested repository is listed as a folder. */
export function untrackedPaths(git: Git, pathspecs: readonly string[] = []): Promise<string[]> {
  return git.fields(['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs]);
}

/** The paths under Git's folder that are tracked, or untracked and not ignored, relative to that folder. */
export async function visiblePaths(git: Git): Promise<string[]> {
  const lists = await Promise.all([git.fields(['ls-files', '-z', '--cached']), untrackedPaths(git)]);
  // An unmerged path is listed once for each side.
  return [...new Set(lists.flat())];
}

/** The index entries that can change while the disk does not: submodules, and files that a sparse checkout skips. */
export async function detachedEntries(git: Git): Promise<{ path: string; version: string; isSubmodule: boolean }[]> {
  return (await git.fields(['ls-files', '-z', '-t', '--stage']))
    .filter((line) => /^(?:S|. 160000) /.test(line))
    .map((line) => {
      const tab = line.indexOf('\t');
      return { path: line.slice(tab + 1), version: line.slice(2, tab), isSubmodule: line.startsWith('160000', 2) };
    });
}

/** As `visiblePaths`, with the files of submodules and nested repositories. */
export async function visiblePathsWithin(git: Git): Promise<string[]> {
  const [listed, entries] = await Promise.all([visiblePaths(git), detachedEntries(git)]);
  const submodules = entries.filter(({ isSubmodule }) => isSubmodule).map(({ path }) => path);
  const nested = listed.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
  const folders = new Folders(git.folder);
  const inner = [...new Set([...submodules, ...nested])]
    .filter((path) => folders.stat(`${path}/.git`))
    .map(async (path) => {
      const found = await visiblePathsWithin(git.elsewhere(`${git.folder}/${path}`));
      return found.map((name) => `${path}/${name}`);
    });
  return [listed.filter((path) => !path.endsWith('/')), nested, ...(await Promise.all(inner))].flat();
}
