import { rmSync } from 'node:fs';
import { namesIn, readBounded, statOf } from '../files/disk.js';
import { encodePath } from '../files/path-bytes.js';
import { isDated } from '../generated/handoff.js';
import { DOCUMENT_LIMIT, tryLoad } from '../json/load.js';
import { currentTime, type HandoffContext, isExpired, recordsFolder, timeOf } from './store.js';

export interface Purge {
  purged: string[];
  /** The records whose age could not be read. They are kept. */
  unreadable: { path: string; reason: string }[];
}

/** Deletes the records that are more than 24 hours old. */
export async function purgeHandoffs(context: HandoffContext = {}): Promise<Purge> {
  const now = currentTime(context);
  const folder = recordsFolder(context);
  const names = statOf(folder.path) ? namesIn(folder.path).filter((name) => name.endsWith('.json')) : [];
  const result: Purge = { purged: [], unreadable: [] };
  for (const name of names.sort()) {
    const [path, shown] = [`${folder.path}/${name}`, `${folder.shown}/${name}`];
    const { value, problem } = tryLoad(readBounded(path, DOCUMENT_LIMIT), isDated);
    const writtenAt = value && timeOf(value.written_at);
    if (writtenAt === undefined) {
      result.unreadable.push({ path: shown, reason: problem?.message ?? 'written_at must be an ISO time.' });
    } else if (isExpired(writtenAt, now)) {
      rmSync(encodePath(path), { force: true });
      result.purged.push(shown);
    }
  }
  return result;
}
