import { basename, dirname, resolve } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { safePath } from '../files/safe-path.js';

export interface HandoffContext {
  /** The folder that holds `.claude-tdd-pro`. The default is the current one. */
  cwd?: string;
  /** An ISO time to use in place of the current time. */
  now?: string;
}

/** A file's path as messages show it, and its absolute path. */
export interface Located {
  shown: string;
  path: string;
}

const LIFETIME_MS = 24 * 60 * 60 * 1000;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?$/;

export function recordsFolder({ cwd }: HandoffContext): Located {
  return locate(cwd, process.env.H13_ARTIFACT_DIR, '.claude-tdd-pro/agent-continuations');
}

export function stateFile({ cwd }: HandoffContext): Located {
  return locate(cwd, process.env.H13_WORKFLOW_STATE, '.claude-tdd-pro/workflow-state.json');
}

export function recordFile(sessionId: string, context: HandoffContext): Located {
  if (!/^(?!\.)[\w.-]{1,128}$/.test(requireText('--session-id', sessionId))) {
    throw new GuardError(
      `The session ID ${quoted(sessionId)} is refused: it must be 1 to 128 of A-Z a-z 0-9 . _ -, not starting with a dot.`,
    );
  }
  const folder = recordsFolder(context);
  return { shown: `${folder.shown}/${sessionId}.json`, path: safePath(folder.path, `${sessionId}.json`) };
}

export function requireText(flag: string, value: string | undefined): string {
  if (value) return value;
  throw new GuardError(`${flag} is required, and must not be empty.`);
}

/** Parses an ISO time, or returns undefined. `Date` alone would accept nearly any text, and 30 February. */
export function timeOf(text: string): number | undefined {
  const day = ISO_TIME.exec(text)?.[1];
  const time = Date.parse(text);
  return day && !Number.isNaN(time) && new Date(day).toISOString().startsWith(day) ? time : undefined;
}

export function currentTime({ now }: HandoffContext): number {
  const time = now === undefined ? Date.now() : timeOf(now);
  if (time !== undefined) return time;
  throw new GuardError(`--now must be an ISO time, such as 2026-01-31T12:00:00Z, not ${quoted(now)}.`);
}

export function isExpired(writtenAt: number, now: number): boolean {
  return now - writtenAt > LIFETIME_MS;
}

/** An override may go through symlinks, because the user chose it, but its last part must not be one. */
function locate(cwd: string | undefined, override: string | undefined, usual: string): Located {
  if (!override) return { shown: usual, path: safePath(resolve(cwd ?? '.'), usual) };
  const path = resolve(cwd ?? '.', override);
  return { shown: override.replace(/\/+$/, ''), path: safePath(dirname(path), basename(path)) };
}
