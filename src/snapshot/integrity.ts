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

export interface StoredSnapshot {
  snapshotId: string;
  record: SnapshotRecord;
  /** The copy's root. */
  copy: string;
  /** When the record was written, by the file system's clock. */
  sealedAt: number;
}

/** Finder and Windows Explorer write these files into the folders that they show. */
const VIEW_FILE = /(?:^|\/)(?:\.DS_Store|\._\.DS_Store|Thumbs\.db)$/;
/** Creating a file sets its change time and then its folder's, and the clock can tick between the two. */
const CLOCK_TICK_MS = 10;

/** Reads a snapshot's record, and throws if it is not as it was written. */
export function openSnapshot(store: string, snapshotId: string): StoredSnapshot {
  const name = findSnapshot(store, snapshotId);
  const record = readRecord(store, name);
  const copy = join(store, name, COPY_NAME);
  if (!record || !statOf(copy)?.isDirectory()) throw integrityFailure(snapshotId);
  return { snapshotId, record, copy, sealedAt: statOf(join(store, name, RECORD_NAME))?.mtimeMs ?? 0 };
}

/** Returns the manifest of the copy as it was made, and throws if anything but a file browser has written in it. */
export async function verifiedManifest(snapshot: StoredSnapshot, monitor: Monitor): Promise<Manifest> {
  const { digests, rootStamp, missing, metadataPath } = snapshot.record;
  const manifest = await readCopy(snapshot.copy, missing, monitor);
  if (isDeepStrictEqual(sealOf(snapshot.copy, manifest, metadataPath), { digests, rootStamp })) return manifest;

  if (wasOnlyBrowsed(snapshot, manifest)) {
    restoreViewFiles(snapshot, manifest);
    if (contentDigest(manifest) === digests.contentDigest) return manifest;
  }
  throw integrityFailure(snapshot.snapshotId);
}

function integrityFailure(snapshotId: string): GuardError {
  return new GuardError(
    `${snapshotId} fails its integrity check: something wrote inside it. Take a new snapshot, and review that.`,
  );
}

/** Returns the fingerprints of the view files in a manifest. The record keeps them, as browsing overwrites the copies. */
export function viewFilesIn(manifest: Manifest): Record<string, string> {
  const fingerprints: Record<string, string> = {};
  for (const [path, { fingerprint, stats }] of manifest) {
    if (VIEW_FILE.test(path) && stats && !stats.isSymlink && fingerprint !== FOLDER) fingerprints[path] = fingerprint;
  }
  return fingerprints;
}

/** Whether view files were written after the record, and account for every change time that is later than it. */
function wasOnlyBrowsed({ copy, sealedAt }: StoredSnapshot, manifest: Manifest): boolean {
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
function restoreViewFiles({ record, sealedAt }: StoredSnapshot, manifest: Manifest): void {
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
