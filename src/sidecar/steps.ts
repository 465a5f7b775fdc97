import { plural } from '../base/phrases.js';
import { Refusal, taskCommand } from '../base/refusal.js';
import type { Continuation } from '../generated/sidecar.js';
import { afterStart, newAccount } from './budget.js';
import type { Identity } from './relations.js';
import { hasEnded, LONGEST_LIST, type PastRun, type Run, runsOf, type ValidationSummary } from './runs.js';

// These are the steps in a run's life. Each takes a record and returns the next one, or throws a `Refusal`.

export interface StartRequest {
  owner?: string | undefined;
  model?: string | undefined;
  retry?: boolean | undefined;
  limit?: number | undefined;
  /** What a new run starts with, if one is opened. The account and the limit are used only by a task's first run. */
  fresh: { runId: string; budgetAccountId: string; limit: number; validationSummary: ValidationSummary };
}

/** The two lists whose entries wait for someone, each with the word for one entry. */
export const OPEN_ITEMS = { blockers: 'blocker', decisionsPending: 'decision' } as const;

export type OpenList = keyof typeof OPEN_ITEMS;

const UNKNOWN = 'unknown';

/** Continues the unfinished run, or else opens a new one. */
export function start(record: Continuation, { owner, model, retry, limit, fresh }: StartRequest): Continuation {
  const { task, latestExecution: latest, history } = record;
  const unfinished = latest && !hasEnded(latest) ? latest : undefined;
  if (unfinished) requireNone(record, unfinished, 'blockers');

  const inherited = (latest ?? history.at(-1))?.attempts ?? newAccount(fresh.budgetAccountId, limit ?? fresh.limit);
  const isAttempt = !unfinished || !!retry;
  const attempts = afterStart(inherited, runsOf(record), { taskId: task.taskId, isAttempt, limit });
  const before = unfinished ?? blankRun(fresh);
  const run: Run = {
    ...before,
    state: 'active',
    attempts,
    ...(owner !== undefined && owner !== before.owner.id && { owner: { kind: 'manual-session', id: owner } }),
    ...(model !== undefined && model !== before.model.requested && { model: { requested: model, observed: UNKNOWN } }),
  };
  return {
    ...record,
    latestExecution: run,
    history: latest && !unfinished ? [...history, latest as PastRun] : history,
  };
}

export function note(record: Continuation, notes: readonly string[]): Continuation {
  return withRun(record, { progress: [...unfinishedRun(record).progress, ...notes] });
}

export function block(record: Continuation, text: string): Continuation {
  return withRun(addItem(record, 'blockers', text), { state: 'blocked' });
}

export function ask(record: Continuation, text: string): Continuation {
  return addItem(record, 'decisionsPending', text);
}

/** Removes an entry, which is numbered from 1, and notes how it was resolved. */
export function resolve(record: Continuation, list: OpenList, number: number, text: string): Continuation {
  const run = unfinishedRun(record);
  const { taskId } = record.task;
  if (run[list][number - 1] === undefined) {
    const has = `${taskId} has ${plural(run[list].length, OPEN_ITEMS[list])}`;
    throw new Refusal(`${has}, so there is no number ${number}. Run ${taskCommand('brief', taskId)} to see them.`);
  }
  const rest = run[list].toSpliced(number - 1, 1);
  const isUnblocked = run.state === 'blocked' && list === 'blockers' && rest.length === 0;
  return note(withRun(record, { [list]: rest, state: isUnblocked ? 'ready' : run.state }), [text]);
}

export function pause(record: Continuation, text: string | undefined): Continuation {
  const state = unfinishedRun(record).state === 'blocked' ? 'blocked' : 'handoff-requested';
  return withRun(note(record, text === undefined ? [] : [text]), { state });
}

/** The caller must also make sure that validation allows it, which depends on the code. */
export function finish(record: Continuation): Continuation {
  const run = unfinishedRun(record);
  requireNone(record, run, 'blockers');
  if (run.state !== 'active') throw notActive(record, run);
  requireNone(record, run, 'decisionsPending');
  return withRun(record, { state: 'completed' });
}

export function abandon(record: Continuation, reason: string): Continuation {
  return withRun(note(record, [reason]), { state: 'abandoned' });
}

/** This is the only step that may change a run that has ended. */
export function recordValidation(record: Continuation, validationSummary: ValidationSummary): Continuation {
  verifiableRun(record);
  return withRun(record, { validationSummary });
}

/** Makes a record name the task folder that it was moved to. */
export function moveTo(record: Continuation, { taskId, capsulePath }: Identity): Continuation {
  return { ...record, task: { ...record.task, taskId, capsulePath } };
}

export function verifiableRun(record: Continuation): Run {
  if (record.latestExecution?.state === 'completed') return record.latestExecution;
  const run = unfinishedRun(record);
  if (run.state === 'active') return run;
  requireNone(record, run, 'blockers');
  throw notActive(record, run);
}

function blankRun({ runId, validationSummary }: StartRequest['fresh']): Omit<Run, 'state' | 'attempts'> {
  return {
    runId,
    workspace: { gitRemote: UNKNOWN, commit: null, content: { kind: 'unavailable' } },
    owner: { kind: 'manual-session', id: UNKNOWN },
    model: { requested: UNKNOWN, observed: UNKNOWN },
    progress: [],
    blockers: [],
    decisionsPending: [],
    validationSummary,
    resumption: { requiresReauthorization: true, reason: 'This record reports on the work, and grants no permission.' },
  };
}

function withRun(record: Continuation, fields: Partial<Run>): Continuation {
  return { ...record, latestExecution: { ...(record.latestExecution as Run), ...fields } };
}

function addItem(record: Continuation, list: OpenList, text: string): Continuation {
  const items = unfinishedRun(record)[list];
  if (items.length >= LONGEST_LIST) {
    throw mustResolve(record, list, `${plural(items.length, OPEN_ITEMS[list])}, which is all that a run can hold`);
  }
  return withRun(record, { [list]: [...items, text] });
}

function unfinishedRun({ task: { taskId }, latestExecution: run }: Continuation): Run {
  if (run && !hasEnded(run)) return run;
  const cause = run ? `The last run of ${taskId} has ended as ${run.state}` : `${taskId} has no run yet`;
  throw new Refusal(`${cause}. Run ${taskCommand('start', taskId)} to open one.`);
}

function requireNone(record: Continuation, run: Run, list: OpenList): void {
  if (run[list].length > 0) throw mustResolve(record, list, plural(run[list].length, `open ${OPEN_ITEMS[list]}`));
}

function mustResolve({ task: { taskId } }: Continuation, list: OpenList, count: string): Refusal {
  const command = taskCommand('resolve', taskId, `--${OPEN_ITEMS[list]} 1 TEXT`);
  return new Refusal(`${taskId} has ${count}. Once one is settled, run ${command}.`);
}

function notActive({ task: { taskId } }: Continuation, { state }: Run): Refusal {
  return new Refusal(`${taskId} is ${state}, not active. Run ${taskCommand('start', taskId)} first.`);
}
