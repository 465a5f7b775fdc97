import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GuardError } from '../base/guard-error.js';
import { contentDigest, FOLDER, type Manifest, MISSING } from '../digests/manifest.js';
import { statOf } from '../files/disk.js';
import { parentOf } from '../files/folders.js';
import type { SnapshotRecord } from '../generated/snapshot.js';
import type { Monitor } from './batches.js';
import { readCopy, sealOf } from './manifest.js';
import { COPY_NAME, findSnapshot, RECORD_NAME, readRecord } from './store.js';

export interface OpenSnapshot {
  record: SnapshotRecord;
  /** The copy's root. */
  copy: string;
  /** The copy as it was made. */
  manifest: Manifest;
}

/** Finder and Windows Explorer write these files into the folders that they show. */
const VIEW_FILE = /(?:^|\/)(?:\.DS_Store|\._\.DS_Store|Thumbs\.db)$/;
/** Creating a file sets its change time and then its folder's, and the clock can tick between the two. */
const CLOCK_TICK_MS = 10;

/** Opens a snapshot, and throws if anything but a file browser has written inside it. */
export async function openSnapshot(store: string, snapshotId: string, monitor: Monitor): Promise<OpenSnapshot> {
  const name = findSnapshot(store, snapshotId);
  const record = readRecord(store, name);
  const copy = join(store, name, COPY_NAME);
  if (record && statOf(copy)?.isDirectory()) {
    const snapshot = { record, copy, manifest: await readCopy(copy, record.missing, monitor) };
    const { digests, rootStamp } = record;
    if (isDeepStrictEqual(sealOf(copy, snapshot.manifest, record.metadataPath), { digests, rootStamp }))
      return snapshot;

    const sealedAt = statOf(join(store, name, RECORD_NAME))?.mtimeMs ?? 0;
    if (wasOnlyBrowsed(snapshot, sealedAt)) {
      restoreViewFiles(snapshot, sealedAt);
      if (contentDigest(snapshot.manifest) === digests.contentDigest) return snapshot;
    }
  }
  throw new GuardError(
    `${snapshotId} fails its integrity check: something wrote inside it. Take a new snapshot, and review that.`,
  );
}

/** The fingerprints of the view files in a manifest. The record keeps them, because browsing overwrites the copies. */
export function viewFilesIn(manifest: Manifest): Record<string, string> {
  const fingerprints: Record<string, string> = {};
  for (const [path, { fingerprint, stats }] of manifest) {
    if (VIEW_FILE.test(path) && stats && !stats.isSymlink && fingerprint !== FOLDER) fingerprints[path] = fingerprint;
  }
  return fingerprints;
}

/** Whether view files were written after the record, and account for every change time that is later than it. */
function wasOnlyBrowsed({ copy, manifest }: OpenSnapshot, sealedAt: number): boolean {
  const changedAt = (path: string): number => (path ? manifest.get(path)?.stats : statOf(copy))?.ctimeMs ?? 0;
  const latestAllowed = new Map<string, number>();
  for (const path of viewFilesWrittenAfter(manifest, sealedAt)) {
    for (const touched of [path, parentOf(path)]) {
      latestAllowed.set(touched, Math.max(latestAllowed.get(touched) ?? 0, changedAt(path) + CLOCK_TICK_MS));
    }
  }
  const isExplained = (path: string): boolean => changedAt(path) <= (latestAllowed.get(path) ?? sealedAt);
  return latestAllowed.size > 0 && ['', ...manifest.keys()].every(isExplained);
}

/** Puts the manifest back as it was before the browsing. */
function restoreViewFiles({ record, manifest }: OpenSnapshot, sealedAt: number): void {
  for (const path of viewFilesWrittenAfter(manifest, sealedAt)) {
    const fingerprint = record.viewFiles?.[path];
    if (fingerprint) manifest.set(path, { ...manifest.get(path), fingerprint });
    else if (record.missing.includes(path)) manifest.set(path, { fingerprint: MISSING });
    else manifest.delete(path);
  }
}

function viewFilesWrittenAfter(manifest: Manifest, time: number): string[] {
  return Object.keys(viewFilesIn(manifest)).filter((path) => (manifest.get(path)?.stats?.ctimeMs ?? 0) > time);
}
