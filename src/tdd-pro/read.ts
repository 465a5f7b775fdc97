import { position } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { readBounded } from '../files/disk.js';
import { type Handoff, isHandoff, isWorkflowState } from '../generated/handoff.js';
import { DOCUMENT_LIMIT, load, tryLoad } from '../json/load.js';
import { currentTime, type HandoffContext, isExpired, recordFile, stateFile, timeOf } from './store.js';

export type HandoffReading =
  { status: 'active'; record: Handoff } | { status: 'not-active' | 'expired'; reason: string };

/** Returns a record only while its parent session is active and it is at most 24 hours old. It changes nothing. */
export async function readHandoff(sessionId: string, context: HandoffContext = {}): Promise<HandoffReading> {
  const now = currentTime(context);
  const { shown, path } = recordFile(sessionId, context);
  const content = readBounded(path, DOCUMENT_LIMIT);
  if (content === 'absent') throw new GuardError(`There is no continuation at ${shown}. Check the session ID.`);
  const record = load(shown, content, isHandoff);

  const cause = whyNotActive(record.parent_session_id, context);
  if (cause)
    return { status: 'not-active', reason: `parent session ${record.parent_session_id} is not active: ${cause}` };
  const writtenAt = timeOf(record.written_at);
  if (writtenAt === undefined)
    throw new GuardError(`${shown}: written_at must be an ISO time. Write the record again.`);
  if (isExpired(writtenAt, now)) return { status: 'expired', reason: `${shown} has expired: it is over 24 hours old.` };
  return { status: 'active', record };
}

function whyNotActive(parent: string, context: HandoffContext): string | undefined {
  const { shown, path } = stateFile(context);
  const { value: state, problem } = tryLoad(readBounded(path, DOCUMENT_LIMIT), isWorkflowState);
  if (problem) return `${position(shown, problem)}: ${problem.message}`;
  const { sessions } = state;
  const isConcurrent =
    state._concurrent === true && isMapping(sessions) && Object.hasOwn(sessions, parent) && isMapping(sessions[parent]);
  return isConcurrent || (state.session_id ?? 'single') === parent ? undefined : `${shown} does not name it.`;
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return isWorkflowState(value);
}
