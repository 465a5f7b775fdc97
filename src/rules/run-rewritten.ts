import { isDeepStrictEqual } from 'node:util';
import { plural } from '../base/phrases.js';
import { taskCommand } from '../base/refusal.js';
import type { Continuation } from '../generated/sidecar.js';
import { fieldName } from '../json/source.js';
import { isShortOfRoom } from '../sidecar/room.js';
import { hasEnded, LONGEST_HISTORY, type PastRun, pathOfRun, type Run, runsInOrder, runsOf } from '../sidecar/runs.js';
import type { Rule } from './rule.js';

export const runRewritten: Rule<'run-rewritten'> = {
  code: 'run-rewritten',
  title: 'Run rewritten or lost',
  defaultSeverity: 'warning',

  checkRecord({ source, record, previous = [] }) {
    const { taskId } = record.task;
    const problems = runsOf(record)
      .filter((run) => wasEditedAfterItEnded(run, record, previous))
      .map((run) => {
        const path = pathOfRun(record, run);
        const remedy = `Restore it, and open a new run with ${taskCommand('start', taskId)}.`;
        return source.atValue(path, `${fieldName(path)} was edited after the run ended. ${remedy}`);
      });

    const lost = previous.flatMap((version) => lostRuns(version, record));
    const ended = new Set(lost.filter(hasEnded).map(({ runId }) => runId));
    if (ended.size > 0) {
      const message = `history has lost ${plural(ended.size, 'run')} that had ended. Restore it; only a full record drops its oldest.`;
      problems.push(source.atValue(['history'], message));
    }
    if (lost.some(({ runId }) => !ended.has(runId))) {
      const remedy = `Restore it. To give it up, run ${taskCommand('abandon', taskId, 'REASON')}.`;
      problems.push(source.atValue(['latestExecution'], `An unfinished run is gone, and is not in history. ${remedy}`));
    }
    return problems;
  },
};

/** In a merge, either parent's version of the run will do. */
function wasEditedAfterItEnded(run: Run, record: Continuation, previous: readonly Continuation[]): boolean {
  const matches = previous.flatMap((version) => {
    const before = runsOf(version).find(({ runId }) => runId === run.runId);
    if (!before || !hasEnded(before)) return [];
    const mayBeVerified = before === version.latestExecution && before.state === 'completed';
    return isDeepStrictEqual(before, run) || (mayBeVerified && wasOnlyVerified(before, run, record));
  });
  return matches.length > 0 && !matches.includes(true);
}

/** `task verify` renews the summary and the commit, and may drop the oldest notes to make room for that. */
function wasOnlyVerified(before: Run, after: Run, record: Continuation): boolean {
  const droppedNotes = before.progress.length - after.progress.length;
  return isDeepStrictEqual(after, {
    ...before,
    validationSummary: after.validationSummary,
    workspace: { ...before.workspace, commit: after.workspace.commit },
    progress: droppedNotes > 0 && isShortOfRoom(record) ? before.progress.slice(droppedNotes) : before.progress,
  });
}

/** Lists the runs of an earlier version that the record lacks, unless they were dropped to make room. */
function lostRuns(version: Continuation, record: Continuation): Run[] {
  const kept = new Set(runsOf(record).map(({ runId }) => runId));
  const earlier = runsInOrder(version);
  const gone = earlier.filter(({ runId }) => !kept.has(runId));
  const newest = gone.at(-1);
  if (!newest) return [];

  const isHistoryFull = record.history.length === LONGEST_HISTORY;
  const areOldest = newest === earlier[gone.length - 1];
  const restored = { ...record, history: [newest as PastRun, ...record.history] };
  if (areOldest && (isHistoryFull || isShortOfRoom(restored))) return [];
  // The format does not say which end of `history` is the oldest, so another tool may drop from the other one.
  return isHistoryFull ? gone.filter((run) => !hasEnded(run)) : gone;
}
