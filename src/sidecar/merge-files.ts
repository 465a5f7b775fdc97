import { withConflictMarkers } from './markers.js';
import { mergeRecords } from './merge.js';
import type { Side, Versions } from './merge-runs.js';
import type { Identity } from './relations.js';
import { type Dropped, makeRoom } from './room.js';
import { shareRun } from './runs.js';
import { serialize } from './serialize.js';
import { moveTo } from './steps.js';
import { validateSidecar, validateWherever } from './validate.js';

export type MergedFile =
  | ({ bytes: Buffer; conflict?: undefined } & Dropped)
  /** The bytes have conflict markers. The conflict is a clause with no record text. */
  | { bytes: Buffer; conflict: string };

/**
 * Merges three versions of a sidecar into a valid one, or else into a file with conflict markers. With `favoured`, a
 * real conflict is settled for that side, as far as the result is valid. A base that is empty counts as none.
 */
export async function mergeSidecars(files: Versions<Buffer>, identity: Identity, favoured?: Side): Promise<MergedFile> {
  // One side may have renamed the folder, so only the result must name this one.
  const [base, ours, theirs] = await Promise.all(
    [files.base, files.ours, files.theirs].map(
      async (bytes) => bytes && (await validateWherever(bytes, identity)).record,
    ),
  );
  const marked = (conflict: string): MergedFile => ({ conflict, bytes: withConflictMarkers(files.ours, files.theirs) });

  if (!ours || !theirs) {
    const kept = favoured && (await keepSide(files[favoured], identity));
    if (kept) return { bytes: kept, droppedRuns: 0, droppedNotes: 0 };
    return marked(ours || theirs ? `${ours ? 'their' : 'our'} side is not valid` : 'neither side is valid');
  }

  // Sidecars look so alike that Git can take a deleted task and a new one for a rename.
  if (ours.task.capsulePath !== theirs.task.capsulePath && base?.latestExecution && !shareRun(ours, theirs)) {
    const isOwn = favoured && (await isValid(files[favoured], identity));
    if (isOwn) return { bytes: files[favoured], droppedRuns: 0, droppedNotes: 0 };
    return marked("one side is another task's record, which Git took for this one under an earlier name");
  }

  const settledFor = (side: Side): Dropped & { bytes: Buffer; conflicts: string[] } => {
    const { record: full, conflicts } = mergeRecords({ base, ours, theirs }, side);
    const { record, ...dropped } = makeRoom(full);
    return { ...dropped, bytes: serialize(record), conflicts };
  };
  const { conflicts, ...result } = settledFor(favoured ?? 'ours');
  if (!(await isValid(result.bytes, identity))) return marked('the merged record would not be valid');
  if (favoured) return result;
  if (!base && files.base?.length) return marked('the version that both sides started from is not valid');
  if (!conflicts[0]) return result;

  // Each half then holds all that merged, so that someone who picks one in an editor loses nothing else.
  const other = settledFor('theirs').bytes;
  if (other.equals(result.bytes)) return marked(conflicts[0]);
  return { conflict: conflicts[0], bytes: withConflictMarkers(result.bytes, other) };
}

/** Returns one side as a valid sidecar for this folder, to which Git may have moved it, or else undefined. */
export async function keepSide(bytes: Buffer, identity: Identity): Promise<Buffer | undefined> {
  if (await isValid(bytes, identity)) return bytes;
  const { record } = await validateWherever(bytes, identity);
  const moved = record && serialize(moveTo(record, identity));
  return moved && (await isValid(moved, identity)) ? moved : undefined;
}

async function isValid(bytes: Buffer, identity: Identity): Promise<boolean> {
  return (await validateSidecar(bytes, identity)).status === 'valid';
}
