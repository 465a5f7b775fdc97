import { randomUUID } from 'node:crypto';
import { GuardError } from '../base/guard-error.js';
import * as steps from '../sidecar/steps.js';
import { DEFAULT_ATTEMPT_LIMIT } from '../tasks/config.js';
import type { TaskId } from './locate.js';
import { emptySummary } from './summary.js';
import { requireText } from './text.js';
import { changeTask, type WriteOptions, type WriteResult } from './write.js';

// These are the writes that do not depend on the code.

export interface StartOptions extends WriteOptions {
  /** Who does the work. */
  owner?: string | undefined;
  /** The model that does it. */
  model?: string | undefined;
  /** Count another attempt, although the run only continues. */
  retry?: boolean | undefined;
  /** Raise the limit on attempts to this. It also restarts a count that is unknown. */
  limit?: number | undefined;
}

/** A blocker or a pending decision, numbered from 1 as in the briefing. */
export type OpenItem = { blocker: number; decision?: undefined } | { decision: number; blocker?: undefined };

/** Continues the task's unfinished run, or else opens a new one and counts an attempt. */
export async function startTask(id: TaskId, options: StartOptions = {}): Promise<WriteResult> {
  const { owner, model, retry, limit } = options;
  if (owner !== undefined) requireText('The owner', owner);
  if (model !== undefined) requireText('The model', model);
  if (limit !== undefined) requireCount('The limit', limit);
  return changeTask(id, options, ({ record, task }) => {
    const fresh = {
      runId: `run_${randomUUID()}`,
      budgetAccountId: `budget_${randomUUID()}`,
      limit: task.catalog.attemptLimits.get('') ?? DEFAULT_ATTEMPT_LIMIT,
      validationSummary: emptySummary(),
    };
    return steps.start(record, { owner, model, retry, limit, fresh });
  });
}

/** Adds one note, or several, to the run's progress. */
export async function noteTask(
  id: TaskId,
  text: string | readonly string[],
  options: WriteOptions = {},
): Promise<WriteResult> {
  const notes = [text].flat();
  for (const note of notes.length > 0 ? notes : ['']) requireText('The note', note);
  return changeTask(id, options, ({ record }) => steps.note(record, notes));
}

/** Adds a blocker, and makes the run blocked. */
export async function blockTask(id: TaskId, text: string, options: WriteOptions = {}): Promise<WriteResult> {
  requireText('The blocker', text);
  return changeTask(id, options, ({ record }) => steps.block(record, text));
}

/** Adds a pending decision. */
export async function askTask(id: TaskId, text: string, options: WriteOptions = {}): Promise<WriteResult> {
  requireText('The question', text);
  return changeTask(id, options, ({ record }) => steps.ask(record, text));
}

/** Removes a blocker or a pending decision, and notes how it was settled. */
export async function resolveTask(
  id: TaskId,
  { blocker, decision }: OpenItem,
  text: string,
  options: WriteOptions = {},
): Promise<WriteResult> {
  const number = blocker ?? decision;
  if (number === undefined || (blocker !== undefined && decision !== undefined)) {
    throw new GuardError('Name one entry to resolve, with --blocker N or --decision N.');
  }
  requireCount("The entry's number", number);
  requireText('The note', text);
  const list = blocker === undefined ? 'decisionsPending' : 'blockers';
  return changeTask(id, options, ({ record }) => steps.resolve(record, list, number, text));
}

/** Asks for a handoff. The text is a last note, which should say what to do next. */
export async function pauseTask(id: TaskId, text?: string, options: WriteOptions = {}): Promise<WriteResult> {
  if (text !== undefined) requireText('The note', text);
  return changeTask(id, options, ({ record }) => steps.pause(record, text));
}

/** Ends the run without completing it. */
export async function abandonTask(id: TaskId, reason: string, options: WriteOptions = {}): Promise<WriteResult> {
  requireText('The reason', reason);
  return changeTask(id, options, ({ record }) => steps.abandon(record, reason));
}

function requireCount(what: string, count: number): void {
  if (!Number.isSafeInteger(count) || count < 1) throw new GuardError(`${what} must be a whole number from 1.`);
}
