import { statOf } from '../files/disk.js';
import { markedPaths } from '../git/index-entries.js';
import type { Repository } from '../git/repository.js';
import { possibleRoots } from './paths.js';

/** Returns the nearest root at or above a folder, even if a sparse checkout keeps its `.wep` off the disk. */
export async function nearestRootPrefix(repo: Repository, folder: string): Promise<string | undefined> {
  const roots = possibleRoots(folder && `${folder}/`);
  const onDisk = roots.findIndex((root) => statOf(`${repo.location.top}/${root}.wep`));
  const nearer = onDisk < 0 ? roots : roots.slice(0, onDisk);
  const offDisk = await markedPaths(
    repo.git,
    nearer.map((root) => `${root}.wep`),
  );
  return nearer.find((root) => offDisk.some((path) => path.startsWith(`${root}.wep/`))) ?? roots[onDisk];
}
