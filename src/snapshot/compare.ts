import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { diskManifest, FOLDER, type Item, type Manifest } from '../digests/manifest.js';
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
import { openSnapshot } from './integrity.js';
import { stampsOf, storeOf } from './store.js';

/** A side's files by path from the repository root, each with all that tells it from another version. */
type Files = Map<string, Entry & { isExecutable: boolean }>;

export async function compareWithSnapshot(repo: Repository, snapshotId: string): Promise<Comparison> {
  const { record, copy, manifest } = await openSnapshot(storeOf(repo), snapshotId, {});
  const executables = new Set(record.executables);
  const before = filesOf(record.root, manifest, record.stamps, (path) => executables.has(path));
  const { root, taskId } = record;
  const live = join(repo.requireWorkingTree(), root, '.');
  const { readable, blocked } = await workspacePaths(repo, live, blockedPatternsOnDisk(live));

  const stamps = await stampsOf(repo, live, blocked);
  const now = filesOf(root, diskManifest(live, readable), stamps, (_, { stats }) => !!stats?.isExecutable);
  const changes = [...new Set([...before.keys(), ...now.keys()])]
    .filter((path) => !isDeepStrictEqual(before.get(path), now.get(path)))
    .map((path): Change => ({ path, before: before.get(path), after: now.get(path) }));

  const treeOf = (folder: string, files: Files): FolderTree => new FolderTree(folder, [...files.values()], root);
  const configFile = readBounded(join(repo.requireWorkingTree(), CONFIG_PATH), DOCUMENT_LIMIT);
  const config = await parseConfig(configFile);
  const catalog = await loadCatalog(treeOf(live, now), RECORD_PATHSPECS, config);
  const { boundary } = await computeBoundary({
    direct: { from: treeOf(copy, before), to: catalog, changes, config },
    isAncestor: await isBehindHead(repo, record.head),
    isReviewedTask: (task) => task.root === root && task.taskId === taskId,
  });
  const notes = root ? [`The snapshot covers ${root} only.`] : [];
  return { reviewed: snapshotId, head: WORKING_TREE, base: null, ...boundary, notes };
}

function filesOf(
  root: string,
  manifest: Manifest,
  stamps: Record<string, string>,
  isExecutable: (path: string, item: Item) => boolean,
): Files {
  const files: Files = new Map();
  const add = (path: string, kind: Entry['kind'], id: string, executable = false): void => {
    files.set(root + path, { path: root + path, kind, id, isExecutable: executable });
  };
  for (const [path, item] of manifest) {
    const { fingerprint, stats } = item;
    if (stats && fingerprint !== FOLDER)
      add(path, stats.isSymlink ? 'symlink' : 'file', fingerprint, isExecutable(path, item));
  }
  for (const [path, stamp] of Object.entries(stamps)) add(path, 'file', stamp);
  return files;
}

async function isBehindHead(repo: Repository, commit: string | null): Promise<boolean> {
  if (commit === null) return true;
  const [older, head] = await Promise.all([repo.findCommit(commit), repo.findCommit('HEAD')]);
  return !!older && !!head && new LocalHistory(repo).isAncestor(older, head);
}
