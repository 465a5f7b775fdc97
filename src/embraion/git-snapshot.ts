import type { Hash } from 'node:crypto';
import type { ReportProgress } from '../base/progress.js';
import { linkTarget } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { feedFile, finish, newHash } from '../files/hash.js';
import { encodePath } from '../files/path-bytes.js';
import type { Git } from '../git/runner.js';
import { rawHeadAndIndex, visiblePaths } from '../git/visible.js';

/** Returns EmbrAIon's digest of HEAD, the index and every file that Git sees, or null where EmbrAIon has none. */
export async function gitSnapshot(git: Git | undefined, onProgress?: ReportProgress): Promise<string | null> {
  if (!git) return null;
  try {
    const [[head, index], paths] = await Promise.all([rawHeadAndIndex(git), visiblePaths(git)]);
    const running = newHash();
    frame(running, head, index);
    const folders = new Folders(git.folder);
    // EmbrAIon sorts the names by their bytes, which is not how JavaScript sorts strings.
    const files = paths.map((path) => ({ path, name: Buffer.from(encodePath(path)) }));
    files.sort((a, b) => Buffer.compare(a.name, b.name));
    for (const [index, { path, name }] of files.entries()) {
      onProgress?.('Reading files', index, files.length);
      if (!frameFile(running, folders, path, name)) return null;
    }
    return finish(running);
  } catch {
    return null;
  }
}

/** Adds one path to the hash. Returns false if it is of a kind for which EmbrAIon gives no digest. */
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

/** Adds each value to the hash, after its length in eight bytes. */
function frame(running: Hash, ...values: (string | Buffer)[]): void {
  for (const value of values) frameLength(running, Buffer.byteLength(value)).update(value);
}

const LENGTH = Buffer.alloc(8);

function frameLength(running: Hash, length: number): Hash {
  LENGTH.writeUIntBE(length, 2, 6);
  return running.update(LENGTH);
}
