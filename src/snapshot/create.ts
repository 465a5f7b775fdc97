import { copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { GuardError, messageOf } from '../base/guard-error.js';
import { contentDigest, diskManifest, FOLDER, type Manifest, MISSING } from '../digests/manifest.js';
import { metadataPath, readCapsuleDigest } from '../digests/task-digests.js';
import { rootPath, workspacePaths } from '../digests/workspace.js';
import { writeAtomic } from '../files/atomic.js';
import { linkTarget, namesIn, statOf } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { encodePath } from '../files/path-bytes.js';
import { temporaryFolder } from '../files/temporary.js';
import type { SnapshotRecord } from '../generated/snapshot.js';
import { type Repository, withRepository } from '../git/repository.js';
import { nearestRoot, openTaskOnDisk } from '../tasks/task.js';
import { COPY_NAME, examine, nameFor, RECORD_NAME, readRecord, stampsOf, storeOf } from './store.js';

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

const DRAFT_PREFIX = '.draft-';
const DRAFT_LIFETIME_MS = 24 * 60 * 60 * 1000;
const FILES_PER_TURN = 64;

/** Freezes the working tree for a review of one task. The snapshot appears whole or not at all. */
export function createSnapshot(
  taskId: string,
  options: { cwd?: string; signal?: AbortSignal } = {},
): Promise<Snapshot> {
  return withRepository(options.cwd, async (repo) => {
    const pause = async (): Promise<void> => {
      await setImmediate();
      options.signal?.throwIfAborted();
    };
    try {
      return await freeze(repo, nearestRoot(options.cwd), taskId, pause);
    } catch (error) {
      if (error instanceof GuardError) throw error;
      throw new GuardError(`No snapshot was made: ${messageOf(error)}`);
    }
  });
}

/** Deletes all but the newest snapshots, and returns the IDs of those it deleted. */
export function pruneSnapshots({ cwd, keep = 5 }: { cwd?: string; keep?: number } = {}): Promise<string[]> {
  return withRepository(cwd, async (repo) => {
    if (!Number.isSafeInteger(keep) || keep < 0)
      throw new GuardError('The number to keep must be a whole number from 0.');
    const store = storeOf(repo);
    const names = statOf(store) ? namesIn(store) : [];
    const old = names
      .flatMap((name) => {
        const record = readRecord(store, name);
        return record ? { name, time: Date.parse(record.createdAt) } : [];
      })
      .sort((a, b) => b.time - a.time)
      .slice(keep)
      .map(({ name }) => name);
    // What a process left when it was killed outright.
    const abandoned = names.filter(
      (name) =>
        name.startsWith(DRAFT_PREFIX) && Date.now() - (statOf(join(store, name))?.mtimeMs ?? 0) > DRAFT_LIFETIME_MS,
    );
    for (const name of [...old, ...abandoned]) rmSync(join(store, name), { recursive: true, force: true });
    return old.map((name) => `SNAPSHOT:${name}`);
  });
}

async function freeze(repo: Repository, folder: string, taskId: string, pause: () => Promise<void>): Promise<Snapshot> {
  const root = rootPath(repo, folder);
  const before = await observe(repo, folder, taskId);
  const store = storeOf(repo);
  mkdirSync(store, { recursive: true });
  const draft = temporaryFolder(join(store, DRAFT_PREFIX));
  try {
    const copy = join(draft.path, COPY_NAME);
    const manifest = diskManifest(folder, before.readable);
    await copyAll(manifest, folder, copy, pause);

    const items = [...manifest];
    const missing = items.filter(([, { fingerprint }]) => fingerprint === MISSING).map(([path]) => path);
    const { digests, rootStamp } = examine(copy, missing, before.metadataPath);
    const isFaithful = digests.contentDigest === contentDigest(manifest);
    if (!isFaithful || !isDeepStrictEqual(before, await observe(repo, folder, taskId))) {
      throw new GuardError(
        'The working tree changed while it was being copied. Wait until it is still, and try again.',
      );
    }

    const record: SnapshotRecord = {
      version: 1,
      createdAt: new Date().toISOString(),
      taskId,
      root,
      head: repo.location.head ?? null,
      metadataPath: before.metadataPath,
      digests,
      rootStamp,
      executables: items.filter(([, { stats }]) => stats?.isExecutable).map(([path]) => path),
      missing,
      stamps: before.stamps,
    };
    const text = `${JSON.stringify(record, null, 2)}\n`;
    writeAtomic(join(draft.path, RECORD_NAME), text, { mode: 0o600 });
    await pause();
    const name = nameFor(text);
    renameSync(draft.path, join(store, name));
    return { snapshotId: `SNAPSHOT:${name}`, path: join(store, name, COPY_NAME), ...digests };
  } finally {
    draft.remove();
  }
}

interface Observation extends Pick<SnapshotRecord, 'metadataPath' | 'stamps'> {
  readable: string[];
  changeTimes: (number | undefined)[];
}

/** The state of the working tree, without reading it all. Two are equal only if nothing was written between them. */
async function observe(repo: Repository, folder: string, taskId: string): Promise<Observation> {
  const task = await openTaskOnDisk(folder, taskId);
  await readCapsuleDigest(task);
  const { readable, blocked } = await workspacePaths(repo, folder, task.blockedPatterns);
  const folders = new Folders(folder);
  return {
    metadataPath: metadataPath(task) ?? null,
    stamps: await stampsOf(repo, folder, blocked),
    readable,
    changeTimes: readable.map((path) => folders.stat(path)?.ctimeMs),
  };
}

async function copyAll(manifest: Manifest, from: string, to: string, pause: () => Promise<void>): Promise<void> {
  mkdirSync(to);
  // In this order a folder comes before what is in it.
  for (const [index, path] of [...manifest.keys()].sort().entries()) {
    if (index % FILES_PER_TURN === 0) await pause();
    const { fingerprint, stats } = manifest.get(path) ?? {};
    const target = encodePath(`${to}/${path}`);
    if (fingerprint === FOLDER) mkdirSync(target);
    else if (stats?.isSymlink) symlinkSync(linkTarget(`${from}/${path}`), target);
    else if (stats) copyFileSync(encodePath(`${from}/${path}`), target);
  }
}
