import { anyString, anyValue, filledString, listOf, openObject, type Schema } from '../json/vocabulary.js';

const stepId: Schema = { type: ['string', 'number'], expected: 'a string or a number' };

export const completedStepsSchema: Schema = listOf(
  openObject({ step_id: stepId, completed_at: anyString, summary: anyString }),
);

export const pendingStepsSchema: Schema = listOf(
  openObject({ step_id: stepId, queued_at: anyString, prerequisite_ids: listOf(stepId) }),
);

export const toolCallsSchema: Schema = listOf(anyValue);

/** claude-tdd-pro does not check the steps that it writes, so the lists in a stored record can hold anything. */
export const handoffSchema: Schema = openObject({
  parent_session_id: filledString,
  parent_cl_id: filledString,
  current_phase: filledString,
  completed_steps: listOf(anyValue),
  pending_steps: listOf(anyValue),
  context_summary: anyString,
  last_tool_calls: listOf(anyValue),
  next_action: openObject({ action: anyString }, { rationale: anyString }),
  written_at: anyString,
});

/** Purging needs only this much of a record. */
export const datedSchema: Schema = openObject({ written_at: anyString });
