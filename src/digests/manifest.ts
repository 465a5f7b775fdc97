import type { Stats } from 'node:fs';
import { GuardError } from '../base/guard-error.js';
import type { ReportProgress } from '../base/progress.js';
import { linkTarget } from '../files/disk.js';
import { Folders, parentOf } from '../files/folders.js';
import { digestOf, feedFile, finish, newHash } from '../files/hash.js';
import type { Entry } from '../files/tree.js';
import { streamBlobs } from '../git/blobs.js';
import type { GitTree } from '../git/trees.js';
import { isBlocked } from '../tasks/policy.js';

export interface Item {
  /** A digest, or the word `dir` or `missing`. */
  fingerprint: string;
  /** Only an item that is on a disk has these. */
  stats?: { ctimeMs: number; isSymlink: boolean; isExecutable: boolean };
}

/** wep's list of a root's content, by path from the root. */
export type Manifest = Map<string, Item>;

export const FOLDER = 'dir';
export const MISSING = 'missing';
const STEP = 'Reading files';
const ENTRIES_PER_UPDATE = 256;

/** Computes the manifest of these paths under a folder. No symlink is followed. */
export function diskManifest(root: string, paths: readonly string[], onProgress?: ReportProgress): Manifest {
  const folders = new Folders(root);
  const manifest: Manifest = new Map();
  for (const path of paths) {
    onProgress?.(STEP, manifest.size, paths.length);
    manifest.set(path, itemAt(`${root}/${path}`, folders.stat(path)));
  }
  for (const path of foldersAbove(paths)) {
    const stats = folders.stat(path);
    if (stats?.isDirectory()) manifest.set(path, itemAt(path, stats));
  }
  return manifest;
}

/** Computes the manifest of a root, which is empty or ends in `/`, as a commit or the index has it. */
export async function commitManifest(
  tree: GitTree,
  root: string,
  blocked: readonly string[],
  onProgress?: ReportProgress,
): Promise<Manifest> {
  const entries = (await tree.list(root ? [`:(literal)${root}`] : [])).filter(
    ({ path }) => !isBlocked(blocked, path.slice(root.length)),
  );
  const submodule = entries.find(({ kind }) => kind === 'submodule');
  if (submodule) {
    throw new GuardError(
      `${submodule.path} is a submodule, whose files no commit holds. Check the commit out, and leave out --ref.`,
    );
  }
  const manifest: Manifest = new Map();
  let running: ReturnType<typeof newHash> | undefined;
  for await (const pieces of streamBlobs(tree.repo, entries)) {
    onProgress?.(STEP, manifest.size, entries.length);
    for (const { index, bytes, isLast } of pieces) {
      const entry = entries[index] as Entry;
      running ??= newHash().update(`${entry.kind}\0`);
      running.update(bytes);
      if (!isLast) continue;
      manifest.set(entry.path.slice(root.length), { fingerprint: finish(running) });
      running = undefined;
    }
  }
  for (const path of foldersAbove([...manifest.keys()])) manifest.set(path, { fingerprint: FOLDER });
  return manifest;
}

export function contentDigest(manifest: Manifest, leaveOut?: string): string {
  return digestOver(manifest, leaveOut, ({ fingerprint }) => fingerprint);
}

/** This digest takes in change times, so it has meaning only for one copy on one disk. */
export function workspaceDigest(manifest: Manifest, leaveOut?: string): string {
  return digestOver(manifest, leaveOut, ({ fingerprint, stats }) => {
    return `${fingerprint}\0${stats ? digestOf(`stat\0${stats.ctimeMs}`) : ''}`;
  });
}

function digestOver(manifest: Manifest, leaveOut: string | undefined, describe: (item: Item) => string): string {
  const paths = [...manifest.keys()].filter((path) => path !== leaveOut).sort();
  const running = newHash();
  for (let start = 0; start < paths.length; start += ENTRIES_PER_UPDATE) {
    const some = paths.slice(start, start + ENTRIES_PER_UPDATE);
    running.update(some.map((path) => `${path}\0${describe(manifest.get(path) as Item)}\0`).join(''));
  }
  return finish(running);
}

function itemAt(path: string, stats: Stats | undefined): Item {
  if (!stats) return { fingerprint: MISSING };
  const isExecutable = stats.isFile() && (stats.mode & 0o100) !== 0;
  return {
    fingerprint: fingerprintOf(path, stats),
    stats: { ctimeMs: stats.ctimeMs, isSymlink: stats.isSymbolicLink(), isExecutable },
  };
}

function fingerprintOf(path: string, stats: Stats): string {
  if (stats.isFile()) return finish(feedFile(newHash().update('file\0'), path, stats.size));
  if (stats.isSymbolicLink()) return digestOf('symlink\0', linkTarget(path));
  if (stats.isDirectory()) return FOLDER;
  throw new GuardError(`${path} is a FIFO, socket or device, which has no digest. Remove it.`);
}

function foldersAbove(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = parentOf(path); folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return folders;
}
