import { constants, copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { GuardError } from '../base/guard-error.js';
import { linkTarget } from '../files/disk.js';
import { Folders, parentOf } from '../files/folders.js';
import { encodePath } from '../files/path-bytes.js';
import { inBatches, type Monitor } from './batches.js';

export interface Copied {
  /** The change time that each path had just before it was copied, or undefined for one that was not there. */
  changeTimes: (number | undefined)[];
  executables: string[];
  missing: string[];
}

/** A file system that can clone a file does so, which takes no time and no space. */
const COPY_FLAGS = constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE;

/** Copies these paths, and the folders above them, into a new folder. No symlink is followed. */
export async function copyPaths(from: string, to: string, paths: readonly string[], monitor: Monitor): Promise<Copied> {
  const source = new Folders(from);
  const seenFolders = new Set(['']);
  const copyFolder = (path: string): void => {
    if (seenFolders.has(path)) return;
    seenFolders.add(path);
    copyFolder(parentOf(path));
    if (source.stat(path)?.isDirectory()) mkdirSync(encodePath(`${to}/${path}`));
  };

  mkdirSync(to);
  const copied: Copied = { changeTimes: [], executables: [], missing: [] };
  for await (const batch of inBatches('Copying files', paths, monitor)) {
    for (const path of batch) {
      const stats = source.stat(path);
      copied.changeTimes.push(stats?.ctimeMs);
      copyFolder(parentOf(path));
      if (!stats) copied.missing.push(path);
      else if (stats.isDirectory()) copyFolder(path);
      else if (stats.isSymbolicLink()) symlinkSync(linkTarget(`${from}/${path}`), encodePath(`${to}/${path}`));
      else if (stats.isFile()) copyFileSync(encodePath(`${from}/${path}`), encodePath(`${to}/${path}`), COPY_FLAGS);
      else throw new GuardError(`${path} is a FIFO, socket or device, which cannot be copied. Remove it.`);
      if (stats?.isFile() && stats.mode & 0o100) copied.executables.push(path);
    }
  }
  return copied;
}
