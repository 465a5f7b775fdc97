import { readdirSync } from 'node:fs';
import { contentDigest, diskManifest, type Manifest, workspaceDigest } from '../digests/manifest.js';
import { statOf } from '../files/disk.js';
import { decodePaths, encodePath } from '../files/path-bytes.js';
import type { SnapshotRecord } from '../generated/snapshot.js';
import { inBatches, type Monitor } from './batches.js';

/** What a snapshot's record holds to prove later that nothing wrote inside the copy. */
export type Seal = Pick<SnapshotRecord, 'digests' | 'rootStamp'>;

/** Reads everything in a copy. `missing` lists the tracked files that were gone from the disk when it was made. */
export async function readCopy(copy: string, missing: readonly string[], monitor: Monitor): Promise<Manifest> {
  const manifest: Manifest = new Map();
  for await (const batch of inBatches('Reading the snapshot', [...pathsUnder(copy), ...missing].sort(), monitor)) {
    for (const [path, item] of diskManifest(copy, batch)) manifest.set(path, item);
  }
  return manifest;
}

export function sealOf(copy: string, manifest: Manifest, metadataPath: string | null): Seal {
  const sidecar = metadataPath ?? undefined;
  return {
    digests: {
      contentDigest: contentDigest(manifest),
      workspaceDigest: workspaceDigest(manifest),
      reviewContentDigest: contentDigest(manifest, sidecar),
      reviewWorkspaceDigest: workspaceDigest(manifest, sidecar),
    },
    // The manifest has no entry for the root, where a file could come and go unseen.
    rootStamp: String(statOf(copy)?.ctimeMs),
  };
}

function pathsUnder(root: string, prefix = '', paths: string[] = []): string[] {
  for (const entry of readdirSync(encodePath(`${root}/${prefix}`), { encoding: 'latin1', withFileTypes: true })) {
    const path = prefix + decodePaths(Buffer.from(entry.name, 'latin1'));
    paths.push(path);
    if (entry.isDirectory()) pathsUnder(root, `${path}/`, paths);
  }
  return paths;
}
