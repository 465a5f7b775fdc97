import type { Continuation } from '../generated/sidecar.js';
import { mergeCount, mergeRun, mergeValue, part, Referee, type Side, type Versions } from './merge-runs.js';
import { hasEnded, type PastRun, type Run, runsInOrder } from './runs.js';

export interface MergedRecord {
  /** It may be over the format's limits. */
  record: Continuation;
  /** The real conflicts, each of which was settled for the favoured side. A clean merge has none. */
  conflicts: string[];
}

/** Merges three versions of a record. */
export function mergeRecords(records: Versions<Continuation>, favoured: Side): MergedRecord {
  const referee = new Referee(favoured);
  const tasks = part(records, ({ task }) => task);
  const task = {
    ...referee.field(
      "the task's folder",
      part(tasks, ({ taskId, capsulePath }) => ({ taskId, capsulePath })),
    ),
    ...mergeValue(part(tasks, ({ capsuleDigest, capsuleRevision }) => ({ capsuleDigest, capsuleRevision }))),
  };

  const runs = mergeAllRuns(records, referee);
  const latest = chooseLatest(records, runs, referee);
  const history = [...runs.values()].filter((run) => run !== latest).map((run) => asPast(run, referee));
  const latestExecution = latest ? withBothCounts(latest, records) : null;
  return { record: { schemaVersion: 1, task, latestExecution, history }, conflicts: [...referee.conflicts] };
}

/** Matches the runs by ID, and returns those that survive, oldest first. */
function mergeAllRuns(records: Versions<Continuation>, referee: Referee): Map<string, Run> {
  const byId = part(records, (record) => new Map(runsInOrder(record).map((run) => [run.runId, run])));
  const merged = new Map<string, Run>();
  for (const runId of new Set([...byId.ours.keys(), ...byId.theirs.keys()])) {
    const versions = part(byId, (runs) => runs.get(runId));
    const { base, ours, theirs } = versions;
    const run =
      ours && theirs
        ? mergeRun({ base, ours, theirs }, referee)
        : mergeValue(versions, () => referee.settle('one side dropped a run that the other changed', versions));
    if (run) merged.set(runId, run);
  }
  return merged;
}

function chooseLatest(records: Versions<Continuation>, runs: Map<string, Run>, referee: Referee): Run | undefined {
  const latest = part(records, ({ latestExecution }) => runs.get(latestExecution?.runId ?? ''));
  // A side has moved on from a run that is in its history, unless that run was kept open against it.
  const isInPlay = (run: Run | undefined, other: Continuation): boolean =>
    !!run && (!hasEnded(run) || !other.history.some(({ runId }) => runId === run.runId));
  const isOurs = isInPlay(latest.ours, records.theirs);
  const isTheirs = isInPlay(latest.theirs, records.ours);
  if (isOurs !== isTheirs) return isOurs ? latest.ours : latest.theirs;
  if (latest.ours === latest.theirs) return latest.ours;
  return isOurs || (latest.ours && latest.theirs) ? referee.settle('each side has a different run', latest) : undefined;
}

function asPast(run: Run, referee: Referee): PastRun {
  if (hasEnded(run)) return run as PastRun;
  referee.conflicts.add('each side has a different run');
  return { ...run, state: 'superseded' };
}

/** If the sides have different latest runs, the one that stays also carries the attempts that the other side made. */
function withBothCounts(latest: Run, records: Versions<Continuation>): Run {
  const runs = part(records, ({ latestExecution }) => latestExecution);
  if (runs.ours?.runId === runs.theirs?.runId) return latest;
  const { base, ours, theirs } = part(runs, (run) => run?.attempts.consumed);
  const { consumed } = latest.attempts;
  if (typeof consumed !== 'number' || typeof ours !== 'number' || typeof theirs !== 'number') return latest;

  // The attempts of a run that both sides have, and the base lacks, must not be counted twice.
  const ids = part(records, (record) => runsInOrder(record).map(({ runId }) => runId));
  const shareNewRun = ids.ours.some((runId) => ids.theirs.includes(runId) && !ids.base?.includes(runId));
  const total = mergeCount({ base: typeof base === 'number' && !shareNewRun ? base : undefined, ours, theirs });
  return { ...latest, attempts: { ...latest.attempts, consumed: Math.max(consumed, total) } };
}
