import { isDeepStrictEqual } from 'node:util';
import { plural } from '../base/phrases.js';
import type { Continuation } from '../generated/sidecar.js';
import { fieldName } from '../json/source.js';
import { hasEnded, LONGEST_HISTORY, pathOfRun, type Run, runsOf } from '../sidecar/runs.js';
import type { Rule } from './rule.js';

export const runRewritten: Rule<'run-rewritten'> = {
  code: 'run-rewritten',
  title: 'Ended run rewritten',
  defaultSeverity: 'warning',

  checkRecord({ source, record, previous = [] }) {
    const ended = previous.flatMap(runsOf).filter(hasEnded);
    const problems = runsOf(record).flatMap((run) => {
      // In a merge, either parent's version of the run will do.
      const versions = ended.filter(({ runId }) => runId === run.runId);
      if (versions.length === 0 || versions.some((version) => isDeepStrictEqual(version, run))) return [];
      const path = pathOfRun(record, run);
      return source.atValue(
        path,
        `${fieldName(path)} was edited after the run ended. Restore it, and start a new run.`,
      );
    });

    const dropped = countDropped(record, ended);
    if (dropped === 0) return problems;
    const message = `history has lost ${plural(dropped, 'run')} that had ended. Restore it; only a full history drops its oldest.`;
    return [...problems, source.atValue(['history'], message)];
  },
};

/** The format does not say which end of `history` is the oldest, so a full one may have dropped any run. */
function countDropped(record: Continuation, ended: readonly Run[]): number {
  if (record.history.length === LONGEST_HISTORY) return 0;
  const gone = new Set(ended.map(({ runId }) => runId));
  for (const { runId } of runsOf(record)) gone.delete(runId);
  return gone.size;
}
