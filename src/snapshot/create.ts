import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GuardError, messageOf } from '../base/guard-error.js';
import { metadataPath, readCapsuleDigest } from '../digests/task-digests.js';
import { rootPath, workspacePaths } from '../digests/workspace.js';
import { writeAtomic } from '../files/atomic.js';
import { Folders } from '../files/folders.js';
import { temporaryFolder } from '../files/temporary.js';
import type { SnapshotRecord } from '../generated/snapshot.js';
import { type Repository, withRepository } from '../git/repository.js';
import { nearestRoot, openTaskOnDisk } from '../tasks/task.js';
import { type Monitor, stopIfAborted } from './batches.js';
import { type Copied, copyPaths } from './copy.js';
import { viewFilesIn } from './integrity.js';
import { readCopy, sealOf } from './manifest.js';
import { COPY_NAME, DRAFT_PREFIX, idOf, nameFor, RECORD_NAME, stampsOf, storeOf } from './store.js';

export interface Snapshot {
  /** `SNAPSHOT:` and 20 hex digits. */
  snapshotId: string;
  /** The copy's root, for the reviewer to read. */
  path: string;
  contentDigest: string;
  workspaceDigest: string;
  reviewContentDigest: string;
  reviewWorkspaceDigest: string;
}

/** What a root holds, as far as that can be told without reading its files. */
interface Listing extends Pick<SnapshotRecord, 'metadataPath' | 'stamps'> {
  readable: string[];
}

/** Copies the working tree for a review of one task. The snapshot appears whole or not at all. */
export function createSnapshot(taskId: string, options: { cwd?: string } & Monitor = {}): Promise<Snapshot> {
  return withRepository(options.cwd, async (repo) => {
    try {
      return await takeSnapshot(repo, nearestRoot(options.cwd), taskId, options);
    } catch (error) {
      if (error instanceof GuardError) throw error;
      throw new GuardError(`No snapshot was made: ${messageOf(error)}`);
    }
  });
}

async function takeSnapshot(repo: Repository, folder: string, taskId: string, monitor: Monitor): Promise<Snapshot> {
  const root = rootPath(repo, folder);
  const listing = await list(repo, folder, taskId);
  const store = storeOf(repo);
  mkdirSync(store, { recursive: true });
  const draft = temporaryFolder(join(store, DRAFT_PREFIX));
  try {
    const copy = join(draft.path, COPY_NAME);
    const copied = await copyPaths(folder, copy, listing.readable, monitor);
    const [relisted, manifest] = await Promise.all([
      list(repo, folder, taskId),
      readCopy(copy, copied.missing, monitor),
    ]);
    if (!isDeepStrictEqual(listing, relisted) || wasWrittenTo(folder, listing, copied)) {
      throw new GuardError(
        'The working tree changed while it was being copied. Try again when nothing is writing to it.',
      );
    }

    const viewFiles = viewFilesIn(manifest);
    const record: SnapshotRecord = {
      version: 1,
      createdAt: new Date().toISOString(),
      taskId,
      root,
      head: repo.location.head ?? null,
      metadataPath: listing.metadataPath,
      ...sealOf(copy, manifest, listing.metadataPath),
      executables: copied.executables,
      missing: copied.missing,
      stamps: listing.stamps,
      ...(Object.keys(viewFiles).length > 0 && { viewFiles }),
    };
    const text = `${JSON.stringify(record, null, 2)}\n`;
    writeAtomic(join(draft.path, RECORD_NAME), text, { mode: 0o600 });
    await stopIfAborted(monitor);
    const name = nameFor(text);
    renameSync(draft.path, join(store, name));
    return { snapshotId: idOf(name), path: join(store, name, COPY_NAME), ...record.digests };
  } finally {
    draft.remove();
  }
}

async function list(repo: Repository, folder: string, taskId: string): Promise<Listing> {
  const task = await openTaskOnDisk(folder, taskId);
  // This throws if one of the task's documents is missing.
  await readCapsuleDigest(task);
  const { readable, blocked } = await workspacePaths(repo, folder, task.blockedPatterns);
  return { metadataPath: metadataPath(task) ?? null, stamps: await stampsOf(repo, folder, blocked), readable };
}

/** If no file has changed since it was copied, the copy is the tree as it was when the last file was copied. */
function wasWrittenTo(folder: string, { readable }: Listing, { changeTimes }: Copied): boolean {
  const folders = new Folders(folder);
  return readable.some((path, index) => folders.stat(path)?.ctimeMs !== changeTimes[index]);
}
