import type { Hash } from 'node:crypto';
import { linkTarget } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { feedFile, finish, newHash } from '../files/hash.js';
import { encodePath } from '../files/path-bytes.js';
import type { Git } from '../git/runner.js';
import { rawHeadAndIndex, visiblePaths } from '../git/visible.js';

/** EmbrAIon's digest of HEAD, the index and every file that Git sees. Null wherever EmbrAIon gives null. */
export async function gitSnapshot(git: Git | undefined): Promise<string | null> {
  if (!git) return null;
  try {
    const [[head, index], paths] = await Promise.all([rawHeadAndIndex(git), visiblePaths(git)]);
    const running = newHash();
    frame(running, head, index);
    const folders = new Folders(git.folder);
    // In the order of their bytes, which is not JavaScript's order of strings.
    const files = paths.map((path) => ({ path, name: Buffer.from(encodePath(path)) }));
    for (const { path, name } of files.sort((a, b) => Buffer.compare(a.name, b.name))) {
      if (!frameFile(running, folders, path, name)) return null;
    }
    return finish(running);
  } catch {
    return null;
  }
}

function frameFile(running: Hash, folders: Folders, path: string, name: Buffer): boolean {
  const above = folders.above(path);
  if (above === 'symlink' || above === 'file') return false;
  const stats = folders.stat(path);
  const file = `${folders.root}/${path}`;
  if (!stats) frame(running, name, 'missing');
  else if (stats.isSymbolicLink()) frame(running, name, 'symlink', linkTarget(file));
  else if (stats.isFile()) {
    frame(running, name, 'file', String(stats.mode & 0o7777));
    feedFile(frameLength(running, stats.size), file, stats.size);
  } else return false;
  return true;
}

function frame(running: Hash, ...values: (string | Buffer)[]): void {
  for (const value of values) frameLength(running, Buffer.byteLength(value)).update(value);
}

const LENGTH = Buffer.alloc(8);

function frameLength(running: Hash, length: number): Hash {
  LENGTH.writeUIntBE(length, 2, 6);
  return running.update(LENGTH);
}
