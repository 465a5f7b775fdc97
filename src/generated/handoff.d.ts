// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isHandoff: Validator<Handoff>;
export interface Handoff {
  parent_session_id: string;
  parent_cl_id: string;
  current_phase: string;
  completed_steps: unknown[];
  pending_steps: unknown[];
  context_summary: string;
  last_tool_calls: unknown[];
  next_action: {
    action: string;
    rationale?: string;
    [k: string]: unknown;
  };
  written_at: string;
  [k: string]: unknown;
}

export const isCompletedSteps: Validator<CompletedSteps>;
export type CompletedSteps = {
  step_id: string | number;
  completed_at: string;
  summary: string;
  [k: string]: unknown;
}[];

export const isPendingSteps: Validator<PendingSteps>;
export type PendingSteps = {
  step_id: string | number;
  queued_at: string;
  prerequisite_ids: (string | number)[];
  [k: string]: unknown;
}[];

export const isToolCalls: Validator<ToolCalls>;
export type ToolCalls = unknown[];

export const isDated: Validator<Dated>;
export interface Dated {
  written_at: string;
  [k: string]: unknown;
}

export const isWorkflowState: Validator<WorkflowState>;
export interface WorkflowState {
  [k: string]: unknown;
}
