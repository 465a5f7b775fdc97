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

/** As `visiblePaths`, with the files of submodules and nested repositories. */
export async function visiblePathsWithin(git: Git): Promise<string[]> {
  const [listed, staged] = await Promise.all([visiblePaths(git), git.fields(['ls-files', '-z', '--stage'])]);
  const submodules = staged
    .filter((line) => line.startsWith('160000'))
    .map((line) => line.slice(line.indexOf('\t') + 1));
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
