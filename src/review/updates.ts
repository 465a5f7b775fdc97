import type { Position } from '../base/finding.js';
import type { Continuation } from '../generated/sidecar.js';
import type { JsonPath, Source } from '../json/source.js';
import { pathOfRun, type Run, runsOf } from '../sidecar/runs.js';

export type SetbackName = 'blocked' | 'abandoned' | 'validation-failed' | 'new-blocker' | 'new-decision';

/** A piece of bad news, at the line of the sidecar that holds it. */
export interface Setback extends Position {
  name: SetbackName;
}

/** How a record has changed since a review. It holds no record text. */
export interface RecordUpdate {
  /** The latest run's state at the review, if there was a run. */
  stateBefore: Run['state'] | undefined;
  newNotes: number;
  setbacks: Setback[];
}

/** Compares a record with the one that was reviewed. `source` is the text of the newer one. */
export function describeUpdate(before: Continuation | undefined, record: Continuation, source: Source): RecordUpdate {
  const update: RecordUpdate = { stateBefore: before?.latestExecution?.state, newNotes: 0, setbacks: [] };
  const earlierRuns = new Map((before ? runsOf(before) : []).map((run) => [run.runId, run]));
  for (const run of runsOf(record)) {
    const sameRun = earlierRuns.get(run.runId);
    // What a new run repeats from the run that the reviewer saw is not news.
    const known = sameRun ?? before?.latestExecution ?? undefined;
    update.newNotes += indexesOfNew(run.progress, known?.progress).length;
    for (const [name, path] of setbacksIn(run, known, sameRun?.state)) {
      const { line, column } = source.atValue([...pathOfRun(record, run), ...path], '');
      update.setbacks.push({ name, line, column });
    }
  }
  return update;
}

function setbacksIn(run: Run, known: Run | undefined, stateBefore: string | undefined): [SetbackName, JsonPath][] {
  const { state, blockers, decisionsPending, validationSummary } = run;
  const found: [SetbackName, JsonPath][] = [];
  if ((state === 'blocked' || state === 'abandoned') && state !== stateBefore) found.push([state, ['state']]);

  const failedBefore = known?.validationSummary.required.filter(({ status }) => status === 'failed') ?? [];
  for (const [index, { command, status }] of validationSummary.required.entries()) {
    if (status !== 'failed' || failedBefore.some((earlier) => earlier.command === command)) continue;
    found.push(['validation-failed', ['validationSummary', 'required', index]]);
  }
  for (const index of indexesOfNew(blockers, known?.blockers)) found.push(['new-blocker', ['blockers', index]]);
  for (const index of indexesOfNew(decisionsPending, known?.decisionsPending)) {
    found.push(['new-decision', ['decisionsPending', index]]);
  }
  return found;
}

function indexesOfNew(items: readonly string[], known: readonly string[] = []): number[] {
  return [...items.keys()].filter((index) => !known.includes(items[index] as string));
}

export function setbackNames(setbacks: readonly Setback[]): SetbackName[] {
  return [...new Set(setbacks.map(({ name }) => name))];
}
