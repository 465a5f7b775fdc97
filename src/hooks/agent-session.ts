// What a client sends to a hook, and what it takes for an answer.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { type Agent, type AgentHook, CLIENTS } from './clients.js';

export interface Session {
  /** The client that is really calling, which may not be the one whose settings named the hook. */
  agent: Agent;
  cwd: string | undefined;
  /** Whether a hook has already blocked this stop once. */
  wasBlocked: boolean;
}

/** Reads a client's payload. It returns undefined if another of our hooks answers the same event. */
export function readSession(payload: string, named: Agent, environment: NodeJS.ProcessEnv): Session | undefined {
  const fields = parseObject(payload);
  const { cwd, stop_hook_active: wasBlocked = false } = fields;
  if ((cwd !== undefined && typeof cwd !== 'string') || typeof wasBlocked !== 'boolean') throw notAPayload();

  // Copilot CLI also runs Claude Code's hooks. A Claude Code that it started inherits the variable, but sends no time.
  const isBorrowed = named === 'claude' && !!environment.COPILOT_CLI && 'timestamp' in fields;
  if (isBorrowed && existsSync(join(environment.CLAUDE_PROJECT_DIR ?? '.', CLIENTS.copilot.settings))) return undefined;
  return { agent: isBorrowed ? 'copilot' : named, cwd, wasBlocked };
}

/** Wraps text for the model. Codex fails a hook whose answer has any other key. */
export function answerFor(hook: AgentHook, agent: Agent, text: string): object {
  const { form, events } = CLIENTS[agent];
  if (hook === 'stop') return { decision: 'block', reason: text };
  if (form === 'flat') return { additionalContext: text };
  return { hookSpecificOutput: { hookEventName: events[hook], additionalContext: text } };
}

function parseObject(payload: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(payload);
  } catch {
    // The parser's own message would quote the conversation.
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw notAPayload();
  return value as Record<string, unknown>;
}

function notAPayload(): GuardError {
  return new GuardError('The input is not what a client sends. Pass a JSON object such as {"cwd":"."} on stdin.');
}
