import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { readBounded, statOf } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { digestOf } from '../files/hash.js';
import { isSnapshotRecord, type SnapshotRecord } from '../generated/snapshot.js';
import type { Repository } from '../git/repository.js';
import { detachedEntries } from '../git/visible.js';
import { load } from '../json/load.js';

// A snapshot is a folder in the Git directory, where it cannot be committed:
//   continuation-guard/snapshots/<20 hex digits>/snapshot.json   the record, whose digest starts with the digits
//   continuation-guard/snapshots/<20 hex digits>/files/          the copy

export const RECORD_NAME = 'snapshot.json';
export const COPY_NAME = 'files';
/** A snapshot has a name with this prefix while it is being made or deleted. */
export const DRAFT_PREFIX = '.draft-';
const RECORD_LIMIT = 1 << 27;

export function storeOf(repo: Repository): string {
  return join(repo.location.gitFolder, 'continuation-guard', 'snapshots');
}

export function nameFor(record: string | Buffer): string {
  return digestOf(record).slice('sha256:'.length).slice(0, 20);
}

export function idOf(name: string): string {
  return `SNAPSHOT:${name}`;
}

/** Returns the name of a snapshot's folder, and throws if the store has none with this ID. */
export function findSnapshot(store: string, snapshotId: string): string {
  const name = /^SNAPSHOT:([0-9a-f]{20})$/.exec(snapshotId)?.[1];
  if (name && statOf(join(store, name))) return name;
  throw new GuardError(`There is no ${snapshotId} in this working tree. It may have been pruned; take a new one.`);
}

/** Returns undefined unless the folder is a snapshot, and its record is as it was written. */
export function readRecord(store: string, name: string): SnapshotRecord | undefined {
  if (!statOf(join(store, name))?.isDirectory()) return undefined;
  const path = join(store, name, RECORD_NAME);
  const content = readBounded(path, RECORD_LIMIT);
  return typeof content !== 'string' && nameFor(content) === name ? load(path, content, isSnapshotRecord) : undefined;
}

/**
 * Returns a stamp for each path whose content a snapshot cannot hold: a blocked file, a file that is not checked out,
 * and a submodule's pointer. The stamp changes when the content does.
 */
export async function stampsOf(
  repo: Repository,
  root: string,
  blocked: readonly string[],
): Promise<Record<string, string>> {
  const folders = new Folders(root);
  const detached = await detachedEntries(repo, root);
  return Object.fromEntries([
    ...blocked.flatMap((path) => {
      const stats = folders.stat(path);
      return stats ? [[path, `${stats.size} ${stats.ctimeMs}`]] : [];
    }),
    ...detached.flatMap(({ path, version, kind }) =>
      kind === 'submodule' || !folders.stat(path) ? [[path, version]] : [],
    ),
  ]);
}
