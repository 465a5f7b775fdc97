import { isDeepStrictEqual } from 'node:util';
import type { Problem } from '../base/finding.js';
import { plural } from '../base/phrases.js';
import type { Continuation } from '../generated/sidecar.js';
import { fieldName } from '../json/source.js';
import { LONGEST_HISTORY, TERMINAL_STATES } from '../sidecar/schema.js';
import { runsOf, type Subject } from './rule.js';

export function runRewritten({ source, record, earlier }: Subject): Problem[] {
  const ended = earlier.flatMap(runsOf).filter(({ state }) => TERMINAL_STATES.includes(state));
  const problems = runsOf(record).flatMap((run) => {
    // In a merge, either parent's version of the run will do.
    const versions = ended.filter(({ runId }) => runId === run.runId);
    if (versions.length === 0 || versions.some((version) => isDeepStrictEqual(version, run))) return [];
    const index = record.history.findIndex(({ runId }) => runId === run.runId);
    const path = index < 0 ? ['latestExecution'] : ['history', index];
    return source.atValue(
      path,
      `${fieldName(path)} had ended and now reads otherwise. Restore it, and start a new run.`,
    );
  });

  const dropped = droppedRuns(record, ended);
  if (dropped === 0) return problems;
  const message = `history has lost ${plural(dropped, 'run')} that had ended. Restore it; only a full history drops its oldest.`;
  return [...problems, source.atValue(['history'], message)];
}

/** The format does not say which end of `history` is the oldest, so a full one may have dropped any. */
function droppedRuns(record: Continuation, ended: readonly { runId: string }[]): number {
  if (record.history.length === LONGEST_HISTORY) return 0;
  const gone = new Set(ended.map(({ runId }) => runId));
  for (const { runId } of runsOf(record)) gone.delete(runId);
  return gone.size;
}
