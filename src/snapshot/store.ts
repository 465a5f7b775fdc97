import { join } from 'node:path';
import { contentDigest, diskManifest, type Manifest, workspaceDigest } from '../digests/manifest.js';
import { namesIn, readBounded, statOf } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { digestOf } from '../files/hash.js';
import { isSnapshotRecord, type SnapshotRecord } from '../generated/snapshot.js';
import type { Repository } from '../git/repository.js';
import { detachedEntries } from '../git/visible.js';
import { load } from '../json/load.js';

// A snapshot is a folder in the Git directory, where it cannot be committed:
//   continuation-guard/snapshots/<20 hex digits>/snapshot.json   the record; the digits are of its digest
//   continuation-guard/snapshots/<20 hex digits>/files/          the copy

export const RECORD_NAME = 'snapshot.json';
export const COPY_NAME = 'files';
const RECORD_LIMIT = 1 << 27;

export function storeOf(repo: Repository): string {
  return join(repo.location.gitFolder, 'continuation-guard', 'snapshots');
}

export function nameFor(record: string | Buffer): string {
  return digestOf(record).slice('sha256:'.length).slice(0, 20);
}

/** Undefined unless the folder is a snapshot whose record is as it was written. */
export function readRecord(store: string, name: string): SnapshotRecord | undefined {
  if (!statOf(join(store, name))?.isDirectory()) return undefined;
  const path = join(store, name, RECORD_NAME);
  const content = readBounded(path, RECORD_LIMIT);
  return typeof content !== 'string' && nameFor(content) === name ? load(path, content, isSnapshotRecord) : undefined;
}

/** What the record says of the copy, worked out from the copy as it is now. */
export function examine(
  copy: string,
  missing: readonly string[],
  metadataPath: string | null,
): Pick<SnapshotRecord, 'digests' | 'rootStamp'> & { manifest: Manifest } {
  const manifest = diskManifest(copy, [...walk(copy), ...missing]);
  const leaveOut = metadataPath ?? undefined;
  return {
    manifest,
    digests: {
      contentDigest: contentDigest(manifest),
      workspaceDigest: workspaceDigest(manifest),
      reviewContentDigest: contentDigest(manifest, leaveOut),
      reviewWorkspaceDigest: workspaceDigest(manifest, leaveOut),
    },
    // The manifest has no entry for the root, where a file could come and go unseen.
    rootStamp: String(statOf(copy)?.ctimeMs),
  };
}

/** Stands in for the content that no copy holds: of blocked paths, of files that are not checked out, and of a submodule's pointer. */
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

function walk(root: string, prefix = '', paths: string[] = []): string[] {
  for (const name of namesIn(`${root}/${prefix}`)) {
    paths.push(prefix + name);
    if (statOf(`${root}/${prefix}${name}`)?.isDirectory()) walk(root, `${prefix}${name}/`, paths);
  }
  return paths;
}
