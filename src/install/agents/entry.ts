// The entry that goes into a client's settings. It gets committed, so it holds no path of this machine.

import { type Agent, type AgentHook, CLIENTS } from '../../hooks/clients.js';
import { findInPackage } from '../shell.js';

/** Every command of ours has this text. */
export const SIGNATURE = 'alias.continuation-guard=';

/** The keys under which an entry holds its command. */
export const COMMAND_KEYS = ['command', 'bash', 'powershell'] as const;

const TIMEOUT_MS = 30_000;

/**
 * Clients run a hook in the user's shell, which may be fish or PowerShell, and in any folder. As a Git alias, the
 * script runs in Git's own sh and at the top of the worktree. It ends in `true`, so that it never stops a session.
 */
export function hookCommand(agent: Agent, hook: AgentHook): string {
  const { projectVariable } = CLIENTS[agent];
  const run = `[ -f "$guard" ] && sh "$guard" ${hook} ${agent}${projectVariable ? ' "$1"' : ''}`;
  // Windows PowerShell breaks an argument at double quotes. Without splitting and wildcards, sh needs none.
  const script = ['IFS=', 'set -f', ...findInPackage('hooks/agent'), run, 'true'].join('; ').replaceAll('"', '');
  const alias = `-c '${SIGNATURE}!${script}' continuation-guard`;
  // The tool must come from the project, and not from some other repository that the agent has stepped into.
  return projectVariable ? `git -C "$${projectVariable}" ${alias} "$PWD"` : `git ${alias}`;
}

/** Returns the member of an event's list that runs a command. */
export function entryFor(agent: Agent, command: string): object {
  const { form, timeoutUnitMs } = CLIENTS[agent];
  const timeout = TIMEOUT_MS / timeoutUnitMs;
  return form === 'flat'
    ? { type: 'command', bash: command, powershell: command, timeoutSec: timeout }
    : { hooks: [{ type: 'command', command, timeout }] };
}

/** Returns the text of a settings file that has no hooks yet. */
export function emptySettings(agent: Agent): string {
  return CLIENTS[agent].form === 'flat' ? '{\n  "version": 1\n}\n' : '{}\n';
}
