import { isDeepStrictEqual } from 'node:util';
import type { Attempts } from './budget.js';
import { hasEnded, type Run, type ValidationSummary } from './runs.js';

export type Side = 'ours' | 'theirs';

/** Three versions of one value. The base has none if both sides added it. */
export interface Versions<T> {
  base: T | undefined;
  ours: T;
  theirs: T;
}

/** Collects the real conflicts of one merge, and settles each for one side. */
export class Referee {
  /** Each is a clause with no record text, such as "both sides opened a run". */
  readonly conflicts = new Set<string>();

  constructor(readonly favoured: Side) {}

  settle<T>(conflict: string, versions: Record<Side, T>): T {
    this.conflicts.add(conflict);
    return versions[this.favoured];
  }

  /** Merges a field that only one side may change. */
  field<T>(name: string, versions: Versions<T>): T {
    return mergeValue(versions, () => this.settle(`both sides changed ${name}`, versions));
  }
}

export function part<T, Part>({ base, ours, theirs }: Versions<T>, get: (whole: T) => Part): Versions<Part> {
  return { base: base === undefined ? undefined : get(base), ours: get(ours), theirs: get(theirs) };
}

/** Takes the side that changed a value. If both did, and differently, `both` decides. By default ours wins. */
export function mergeValue<T>({ base, ours, theirs }: Versions<T>, both: () => T = () => ours): T {
  if (isDeepStrictEqual(base, ours)) return theirs;
  return isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs) ? ours : both();
}

/** Merges the versions of a run that both sides have. */
export function mergeRun(runs: Versions<Run>, referee: Referee): Run {
  const { base, ours, theirs } = runs;
  if (isDeepStrictEqual(base, ours)) return theirs;
  if (isDeepStrictEqual(base, theirs)) return ours;
  const of = <Key extends keyof Run>(key: Key): Versions<Run[Key]> => part(runs, (run) => run[key]);

  const isNewlyEnded = (hasEnded(ours) || hasEnded(theirs)) && !(base && hasEnded(base));
  // Without a base, nothing tells which side made a change, so only the states are compared.
  const disagree = base ? !isDeepStrictEqual(ours, theirs) : ours.state !== theirs.state;
  const state =
    isNewlyEnded && disagree
      ? referee.settle('one side ended a run that the other changed', of('state'))
      : referee.field('state', of('state'));
  const merged: Run = {
    runId: ours.runId,
    state,
    workspace: mergeValue(of('workspace')),
    owner: mergeValue(of('owner')),
    model: mergeValue(of('model')),
    progress: mergeList(of('progress')),
    blockers: mergeList(of('blockers')),
    decisionsPending: mergeList(of('decisionsPending')),
    attempts: mergeAttempts(of('attempts'), referee),
    validationSummary: mergeValue(of('validationSummary'), () => withoutPasses(of('validationSummary'))),
    resumption: referee.field('resumption', of('resumption')),
  };
  // One side may have resolved the last blocker while the other added one.
  if (stateFitsBlockers(merged) || !stateFitsBlockers(ours) || !stateFitsBlockers(theirs)) return merged;
  return { ...merged, state: merged.blockers.length > 0 ? 'blocked' : 'ready' };
}

/** Adds up the attempts that each side made. Both may have made the same edit, and then each counts. */
export function mergeCount({ base, ours, theirs }: Versions<number>): number {
  if (base === undefined) return Math.max(ours, theirs);
  return ours >= base && theirs >= base
    ? ours + theirs - base
    : mergeValue({ base, ours, theirs }, () => Math.max(ours, theirs));
}

function mergeAttempts(versions: Versions<Attempts>, referee: Referee): Attempts {
  const field = <Key extends keyof Attempts>(key: Key): Attempts[Key] =>
    referee.field(
      `attempts.${key}`,
      part(versions, (attempts) => attempts[key]),
    );
  const { base, ours, theirs } = part(versions, ({ consumed }) => consumed);
  const areKnown = ours !== 'unknown' && theirs !== 'unknown';
  return {
    budgetAccountId: field('budgetAccountId'),
    consumed: areKnown ? mergeCount({ base: base === 'unknown' ? undefined : base, ours, theirs }) : field('consumed'),
    limit: field('limit'),
    provenance: field('provenance'),
    localReconciliation: field('localReconciliation'),
  };
}

/** Keeps what either side added, once, and drops what either removed. */
function mergeList(versions: Versions<string[]>): string[] {
  const { base, ours, theirs } = part(versions, (texts) => withKeys(texts, versions.base ?? []));
  const isKept = ([key]: [string, string]): boolean => !base?.has(key) || (ours.has(key) && theirs.has(key));
  return [...new Map([...ours, ...theirs])].filter(isKept).map(([, text]) => text);
}

/**
 * Gives each entry a key that is the same on both sides. A text can repeat, so entries are matched with the base in
 * order: a note that was dropped from the front and written again at the end is a new one.
 */
function withKeys(texts: readonly string[], base: readonly string[]): Map<string, string> {
  const entries = new Map<string, string>();
  let next = 0;
  for (const text of texts) {
    const index = base.indexOf(text, next);
    if (index >= 0) next = index + 1;
    let repeats = 0;
    while (entries.has(`added ${repeats} ${text}`)) repeats++;
    entries.set(index >= 0 ? `base ${index}` : `added ${repeats} ${text}`, text);
  }
  return entries;
}

/** Neither side tested the merged code, so no pass holds for it. A failure is still worth knowing. */
function withoutPasses({ ours, theirs }: Versions<ValidationSummary>): ValidationSummary {
  const results = [...ours.required, ...theirs.required];
  const failed = new Set(results.filter(({ status }) => status === 'failed').map(({ command }) => command));
  const commands = [...new Set(results.map(({ command }) => command))];
  return {
    contractDigest: ours.contractDigest,
    codeReviewContentDigest: null,
    required: commands.map((command) => ({ command, status: failed.has(command) ? 'failed' : 'not-run' })),
    status: 'incomplete',
  };
}

function stateFitsBlockers(run: Run): boolean {
  const hasBlockers = run.blockers.length > 0;
  return hasEnded(run) || hasBlockers === (run.state === 'blocked');
}
