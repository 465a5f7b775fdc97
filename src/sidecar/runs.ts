import type { Continuation, Execution } from '../generated/sidecar.js';
import type { JsonPath } from '../json/source.js';

/** One execution of a task, whether it is the latest or in the history. */
export type Run = NonNullable<Execution>;

export type PastRun = Continuation['history'][number];

export type ValidationSummary = Run['validationSummary'];

export const TERMINAL_STATES: readonly string[] = ['completed', 'abandoned', 'superseded'];
export const LONGEST_HISTORY = 20;
export const LONGEST_LIST = 100;
/** This counts UTF-16 code units. */
export const LONGEST_TEXT = 1024;

export function hasEnded({ state }: Run): boolean {
  return TERMINAL_STATES.includes(state);
}

/** Lists the latest run, if there is one, and then the history. */
export function runsOf({ latestExecution, history }: Continuation): Run[] {
  return latestExecution ? [latestExecution, ...history] : history;
}

/** Two records with a run in common are versions of one task, whatever folders they name. */
export function shareRun(one: Continuation, other: Continuation): boolean {
  const runIds = runsOf(one).map(({ runId }) => runId);
  return runsOf(other).some(({ runId }) => runIds.includes(runId));
}

/** Returns where one of a record's runs stands in it. */
export function pathOfRun({ history }: Continuation, { runId }: Run): JsonPath {
  const index = history.findIndex((past) => past.runId === runId);
  return index < 0 ? ['latestExecution'] : ['history', index];
}

/** Lists the runs from the oldest to the latest, in the order that the `task` commands keep. */
export function runsInOrder({ latestExecution, history }: Continuation): Run[] {
  return latestExecution ? [...history, latestExecution] : history;
}
