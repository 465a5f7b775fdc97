import { join } from 'node:path';
import { FOLDER, type Manifest } from '../digests/manifest.js';
import { workspacePaths } from '../digests/workspace.js';
import { readBounded } from '../files/disk.js';
import { FolderTree } from '../files/folder-tree.js';
import type { Change, Entry } from '../files/tree.js';
import { LocalHistory } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import { DOCUMENT_LIMIT } from '../json/load.js';
import { computeBoundary } from '../review/boundary.js';
import { type Comparison, WORKING_TREE } from '../review/labels.js';
import { loadCatalog } from '../tasks/catalog.js';
import { parseConfig } from '../tasks/config.js';
import { CONFIG_PATH, RECORD_PATHSPECS } from '../tasks/paths.js';
import { blockedPatternsOnDisk } from '../tasks/task.js';
import type { Monitor } from './batches.js';
import { openSnapshot } from './integrity.js';
import { readManifest } from './manifest.js';
import { stampsOf, storeOf } from './store.js';

/** The snapshot or the working tree. Its paths start at the task's root. */
interface Side {
  folder: string;
  manifest: Manifest;
  stamps: ReadonlyMap<string, string>;
  isExecutable(path: string): boolean;
}

export async function compareWithSnapshot(repo: Repository, snapshotId: string, monitor: Monitor): Promise<Comparison> {
  const { record, copy, manifest } = await openSnapshot(storeOf(repo), snapshotId, monitor);
  const { root, taskId } = record;
  const executables = new Set(record.executables);
  const before: Side = {
    folder: copy,
    manifest,
    stamps: new Map(Object.entries(record.stamps)),
    isExecutable: (path) => executables.has(path),
  };
  const now = await readWorkingTree(repo, root, monitor);
  const changes = changesBetween(root, before, now);

  const configFile = readBounded(join(repo.requireWorkingTree(), CONFIG_PATH), DOCUMENT_LIMIT);
  const config = await parseConfig(configFile);
  const catalog = await loadCatalog(treeOf(root, now), RECORD_PATHSPECS, config);
  const { boundary } = await computeBoundary({
    direct: { from: treeOf(root, before), to: catalog, changes, config },
    isAncestor: await isAncestorOfHead(repo, record.head),
    isReviewedTask: (task) => task.root === root && task.taskId === taskId,
  });
  const notes = root ? [`The snapshot covers ${root} only.`] : [];
  return { reviewed: snapshotId, head: WORKING_TREE, base: null, ...boundary, notes };
}

async function readWorkingTree(repo: Repository, root: string, monitor: Monitor): Promise<Side> {
  const folder = join(repo.requireWorkingTree(), root, '.');
  const { readable, blocked } = await workspacePaths(repo, folder, blockedPatternsOnDisk(folder));
  const stamps = new Map(Object.entries(await stampsOf(repo, folder, blocked)));
  const manifest = await readManifest('Reading the working tree', folder, readable, monitor);
  return { folder, manifest, stamps, isExecutable: (path) => !!manifest.get(path)?.stats?.isExecutable };
}

function changesBetween(root: string, from: Side, to: Side): Change[] {
  const changes: Change[] = [];
  for (const path of pathsOf(from, to)) {
    const [before, after] = [entryAt(root, from, path), entryAt(root, to, path)];
    if (!before && !after) continue;
    const isSame = before?.id === after?.id && from.isExecutable(path) === to.isExecutable(path);
    if (!isSame) changes.push({ path: root + path, before, after });
  }
  return changes;
}

/** Only what is under `.wep` decides whether a sidecar is valid, so the tree lists nothing else. */
function treeOf(root: string, side: Side): FolderTree {
  const paths = [...pathsOf(side)].filter((path) => path.includes('.wep'));
  return new FolderTree(
    side.folder,
    paths.flatMap((path) => entryAt(root, side, path) ?? []),
    root,
  );
}

function pathsOf(...sides: Side[]): Set<string> {
  const paths = new Set<string>();
  for (const { manifest, stamps } of sides) {
    for (const path of manifest.keys()) paths.add(path);
    for (const path of stamps.keys()) paths.add(path);
  }
  return paths;
}

/** Returns undefined for a folder, and for a file that is not there. */
function entryAt(root: string, { manifest, stamps }: Side, path: string): Entry | undefined {
  const stamp = stamps.get(path);
  if (stamp) return { path: root + path, kind: 'file', id: stamp };
  const item = manifest.get(path);
  if (!item?.stats || item.fingerprint === FOLDER) return undefined;
  return { path: root + path, kind: item.stats.isSymlink ? 'symlink' : 'file', id: item.fingerprint };
}

async function isAncestorOfHead(repo: Repository, commit: string | null): Promise<boolean> {
  if (commit === null) return true;
  const [older, head] = await Promise.all([repo.findCommit(commit), repo.findCommit('HEAD')]);
  return !!older && !!head && new LocalHistory(repo).isAncestor(older, head);
}
