import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { namesIn, statOf } from '../files/disk.js';
import { withRepository } from '../git/repository.js';
import { DRAFT_PREFIX, idOf, readRecord, storeOf } from './store.js';

/** A draft that is older than this was left by a process that was killed. */
const DRAFT_LIFETIME_MS = 24 * 60 * 60 * 1000;

/** Deletes all but the newest snapshots, and returns the IDs of those it deleted. */
export function pruneSnapshots({ cwd, keep = 5 }: { cwd?: string; keep?: number } = {}): Promise<string[]> {
  return withRepository(cwd, async (repo) => {
    if (!Number.isSafeInteger(keep) || keep < 0) {
      throw new GuardError('The number of snapshots to keep must be a whole number, 0 or more.');
    }
    const store = storeOf(repo);
    const names = statOf(store) ? namesIn(store) : [];
    for (const name of names) if (isAbandonedDraft(store, name)) remove(join(store, name));

    const old = newestFirst(store, names).slice(keep);
    for (const name of old) {
      // If the deletion is interrupted, what is left is a draft, which a later run deletes.
      const draft = join(store, DRAFT_PREFIX + name);
      renameSync(join(store, name), draft);
      remove(draft);
    }
    return old.map(idOf);
  });
}

/** Leaves out any name that is not a snapshot of ours. */
function newestFirst(store: string, names: readonly string[]): string[] {
  return names
    .flatMap((name) => {
      const record = readRecord(store, name);
      return record ? { name, time: Date.parse(record.createdAt) } : [];
    })
    .sort((a, b) => b.time - a.time)
    .map(({ name }) => name);
}

function isAbandonedDraft(store: string, name: string): boolean {
  return name.startsWith(DRAFT_PREFIX) && Date.now() - (statOf(join(store, name))?.mtimeMs ?? 0) > DRAFT_LIFETIME_MS;
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
