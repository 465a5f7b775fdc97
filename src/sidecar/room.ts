import { plural, series } from '../base/phrases.js';
import type { Continuation } from '../generated/sidecar.js';
import { LONGEST_HISTORY, LONGEST_LIST, LONGEST_TEXT } from './runs.js';
import { serialize } from './serialize.js';
import { SIDECAR_LIMIT } from './validate.js';

/** JSON spends at most six bytes on a code unit. The rest is the line's indent and punctuation. */
const LARGEST_NOTE_BYTES = 6 * LONGEST_TEXT + 16;

export interface Dropped {
  droppedRuns: number;
  droppedNotes: number;
}

/**
 * Brings a record within the format's limits by dropping its oldest runs, and then the latest run's oldest notes.
 * It never drops the newest note, a blocker or a decision, so the result can still be too large.
 */
export function makeRoom(full: Continuation): Dropped & { record: Continuation } {
  const history = full.history.slice(-LONGEST_HISTORY);
  const progress = full.latestExecution?.progress.slice(-LONGEST_LIST) ?? [];
  const record = { ...full, history, latestExecution: full.latestExecution && { ...full.latestExecution, progress } };
  while ((history.length > 0 || progress.length > 1) && largestSize(record) > SIDECAR_LIMIT) {
    (history.length > 0 ? history : progress).shift();
  }
  return {
    record,
    droppedRuns: full.history.length - history.length,
    droppedNotes: (full.latestExecution?.progress.length ?? 0) - progress.length,
  };
}

/** Whether a record is so large that `makeRoom` may have had to cut it. Dropping a note can free more than it needs. */
export function isShortOfRoom(record: Continuation): boolean {
  return largestSize(record) + LARGEST_NOTE_BYTES > SIDECAR_LIMIT;
}

/** Returns a sentence that says what was dropped, if anything was. */
export function roomNotices({ droppedRuns, droppedNotes }: Dropped, path: string): string[] {
  const dropped = [
    ...(droppedRuns > 0 ? [plural(droppedRuns, 'old run')] : []),
    ...(droppedNotes > 0 ? [plural(droppedNotes, 'old note')] : []),
  ];
  return dropped.length > 0 ? [`Dropped ${series(dropped)} to keep ${path} within the format's limits.`] : [];
}

/** Git may check the file out with CRLF, which adds a byte to each line. */
function largestSize(record: Continuation): number {
  return serialize(record).toString('latin1').replaceAll('\n', '\r\n').length;
}
