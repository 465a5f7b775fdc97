import { join } from 'node:path';
import { diskManifest, FOLDER, type Item } from '../digests/manifest.js';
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
import { inBatches, type Monitor } from './batches.js';
import { openSnapshot, type StoredSnapshot, verifiedManifest } from './integrity.js';
import { stampsOf, storeOf } from './store.js';

/** A file on either side. Its `id` is a fingerprint, or a stamp if its content is not read. */
interface File extends Entry {
  isExecutable: boolean;
}

export async function compareWithSnapshot(repo: Repository, snapshotId: string, monitor: Monitor): Promise<Comparison> {
  const snapshot = openSnapshot(storeOf(repo), snapshotId);
  const { record, copy } = snapshot;
  const { root, taskId } = record;
  const folder = join(repo.requireWorkingTree(), root, '.');

  const changes: Change[] = [];
  // Only what is under `.wep` decides whether a sidecar is valid.
  const wepEntries = { before: [] as Entry[], now: [] as Entry[] };
  await pairFiles(repo, folder, snapshot, monitor, (path, before, after) => {
    if (before?.id !== after?.id || before?.isExecutable !== after?.isExecutable) changes.push({ path, before, after });
    if (!path.includes('.wep')) return;
    if (before) wepEntries.before.push(before);
    if (after) wepEntries.now.push(after);
  });

  const configFile = readBounded(join(repo.requireWorkingTree(), CONFIG_PATH), DOCUMENT_LIMIT);
  const config = await parseConfig(configFile);
  const catalog = await loadCatalog(new FolderTree(folder, wepEntries.now, root), RECORD_PATHSPECS, config);
  const { boundary } = await computeBoundary({
    direct: { from: new FolderTree(copy, wepEntries.before, root), to: catalog, changes, config },
    isAncestor: await isAncestorOfHead(repo, record.head),
    isReviewedTask: (task) => task.root === root && task.taskId === taskId,
  });
  const notes = root ? [`The snapshot covers ${root} only.`] : [];
  return { reviewed: snapshotId, head: WORKING_TREE, base: null, ...boundary, notes };
}

/**
 * Visits each path once, with its file in the snapshot and its file in the working tree. To save memory, it reads the
 * working tree in batches, and empties the snapshot's manifest as it goes.
 */
async function pairFiles(
  repo: Repository,
  folder: string,
  snapshot: StoredSnapshot,
  monitor: Monitor,
  visit: (path: string, before: File | undefined, after: File | undefined) => void,
): Promise<void> {
  const { readable, blocked } = await workspacePaths(repo, folder, blockedPatternsOnDisk(folder));
  const stampsNow = new Map(Object.entries(await stampsOf(repo, folder, blocked)));
  const manifest = await verifiedManifest(snapshot, monitor);
  const { record } = snapshot;
  const stampsBefore = new Map(Object.entries(record.stamps));
  const executables = new Set(record.executables);

  const pair = (name: string, item?: Item): void => {
    const path = record.root + name;
    const before = fileOf(path, stampsBefore.get(name), manifest.get(name), executables.has(name));
    const after = fileOf(path, stampsNow.get(name), item, !!item?.stats?.isExecutable);
    for (const unpaired of [manifest, stampsBefore, stampsNow]) unpaired.delete(name);
    visit(path, before, after);
  };
  for await (const batch of inBatches('Reading the working tree', readable.sort(), monitor)) {
    const items = diskManifest(folder, batch);
    for (const name of batch) pair(name, items.get(name));
  }
  for (const unpaired of [manifest, stampsBefore, stampsNow]) for (const name of unpaired.keys()) pair(name);
}

/** Returns undefined for a folder, and for a file that is not there. */
function fileOf(
  path: string,
  stamp: string | undefined,
  item: Item | undefined,
  isExecutable: boolean,
): File | undefined {
  if (stamp) return { path, kind: 'file', id: stamp, isExecutable: false };
  if (!item?.stats || item.fingerprint === FOLDER) return undefined;
  return { path, kind: item.stats.isSymlink ? 'symlink' : 'file', id: item.fingerprint, isExecutable };
}

async function isAncestorOfHead(repo: Repository, commit: string | null): Promise<boolean> {
  if (commit === null) return true;
  const [older, head] = await Promise.all([repo.findCommit(commit), repo.findCommit('HEAD')]);
  return !!older && !!head && new LocalHistory(repo).isAncestor(older, head);
}
