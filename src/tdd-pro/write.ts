import { dirname, join, resolve } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { readBounded, statOf } from '../files/disk.js';
import { type Handoff, isCompletedSteps, isHandoff, isPendingSteps, isToolCalls } from '../generated/handoff.js';
import type { Validator } from '../json/explain.js';
import { DOCUMENT_LIMIT, load } from '../json/load.js';
import { ignoreAll, serialise, writePrivate } from '../json/local-record.js';
import { currentTime, type HandoffContext, recordFile, requireText, stateFile } from './store.js';

export interface HandoffOptions extends HandoffContext {
  sessionId: string;
  parentSessionId: string;
  parentClId: string;
  currentPhase: string;
  /** At most 500 code points. */
  contextSummary: string;
  nextAction: string;
  nextRationale?: string;
  /** A JSON list of `{step_id, completed_at, summary}`. */
  completedStepsFile?: string;
  /** A JSON list of `{step_id, queued_at, prerequisite_ids}`. */
  pendingStepsFile?: string;
  /** A JSON list, of which the last ten items are kept. */
  lastToolCallsFile?: string;
}

const LONGEST_SUMMARY = 500;
const TOOL_CALLS_KEPT = 10;

/** Writes a record for a successor agent, in claude-tdd-pro's format. It replaces any with the same ID. */
export async function writeHandoff(options: HandoffOptions): Promise<{ path: string; record: Handoff }> {
  const { shown, path } = recordFile(options.sessionId, options);
  if (resolve(path) === resolve(stateFile(options).path)) {
    throw new GuardError(`${shown} is the workflow's state file. Use another session ID.`);
  }
  const summary = requireText('--context-summary', options.contextSummary);
  if ([...summary].length > LONGEST_SUMMARY) {
    throw new GuardError(`--context-summary is over the ${LONGEST_SUMMARY} character limit. Shorten it.`);
  }
  const now = new Date(currentTime(options)).toISOString().replace(/\.\d+/, '');
  const listIn = (file: string | undefined, validate: Validator<unknown[]>): unknown[] =>
    file ? load(file, readBounded(resolve(options.cwd ?? '.', file), DOCUMENT_LIMIT), validate) : [];

  const fields: Handoff = {
    parent_session_id: requireText('--parent-session-id', options.parentSessionId),
    parent_cl_id: requireText('--parent-cl-id', options.parentClId),
    current_phase: requireText('--current-phase', options.currentPhase),
    completed_steps: listIn(options.completedStepsFile, isCompletedSteps),
    pending_steps: listIn(options.pendingStepsFile, isPendingSteps),
    context_summary: summary,
    last_tool_calls: listIn(options.lastToolCallsFile, isToolCalls).slice(-TOOL_CALLS_KEPT),
    next_action: { action: requireText('--next-action', options.nextAction), rationale: options.nextRationale ?? '' },
    written_at: options.now ?? now,
  };
  const { text, record } = serialise(shown, fields, isHandoff);
  if (!statOf(dirname(path))) ignoreAll(join(dirname(path), '.gitignore'));
  writePrivate(path, text);
  return { path: shown, record };
}
