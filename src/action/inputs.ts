import { getInput } from '@actions/core';
import { GuardError } from '../base/guard-error.js';
import { quoted, series } from '../base/phrases.js';
import { FAIL_ON, type FailOn } from '../check/result.js';
import { isCommitId, isZeroId } from '../git/ids.js';
import { isTaskId } from '../tasks/paths.js';

export interface Inputs {
  failOn: FailOn;
  reviewedRef: string | undefined;
  tasks: string[];
  reviewStatus: 'off' | 'current' | 'base-update';
  dismissStale: boolean;
  comment: boolean;
  audit: boolean;
}

const PULL_NUMBER = /^(?:[1-9]\d{0,8})?$/;

export function readToken(): string {
  const token = getInput('github-token');
  if (!token) throw new GuardError("The input github-token is empty. Leave it out to use the job's token.");
  // The HTTP client's own complaint would quote the token.
  if (/[^!-~]/.test(token)) {
    throw new GuardError('The input github-token holds a space or a line break. Paste it again.');
  }
  return token;
}

/**
 * Reads the two inputs that say where a status goes, and never throws. A run must know them before it can fail on a
 * bad input, or an earlier `success` would stay.
 */
export function readStatusInputs(): { wantsStatus: boolean; pullRequest: number | undefined } {
  const number = getInput('pull-request');
  return {
    wantsStatus: !['', 'off'].includes(getInput('review-status').toLowerCase()),
    pullRequest: (PULL_NUMBER.test(number) && Number(number)) || undefined,
  };
}

/** Reads the inputs, and throws at the first one that is wrong. */
export function readInputs(): Inputs {
  read('pull-request', "a pull request's number", (text) => PULL_NUMBER.test(text));
  const reviewedRef = read('reviewed-ref', 'a full commit ID', (text) => isZeroId(text) || isCommitId(text));
  const tasks = getInput('tasks')
    .split(/[\s,]+/)
    .filter(Boolean);
  const stray = tasks.find((task) => !isTaskId(task));
  if (stray) throw refusal('tasks', 'task IDs such as TASK-001, with commas or spaces between them', stray);
  return {
    failOn: choice('fail-on', FAIL_ON),
    reviewedRef: isZeroId(reviewedRef) ? undefined : reviewedRef,
    tasks,
    reviewStatus: choice('review-status', ['off', 'current', 'base-update']),
    dismissStale: flag('dismiss-stale'),
    comment: flag('comment'),
    audit: flag('audit'),
  };
}

/** Returns an input in lower case. */
function read(name: string, expected: string, isAccepted: (text: string) => boolean): string {
  const text = getInput(name);
  if (!isAccepted(text.toLowerCase())) throw refusal(name, expected, text);
  return text.toLowerCase();
}

/** The first value is the default. */
function choice<const T extends string>(name: string, values: readonly [T, ...T[]]): T {
  const text = read(name, series(values, 'or'), (typed) => typed === '' || values.includes(typed as T));
  return (text as T) || values[0];
}

function flag(name: string): boolean {
  return choice(name, ['false', 'true']) === 'true';
}

function refusal(name: string, expected: string, text: string): GuardError {
  return new GuardError(`The input ${name} must be ${expected}, not ${quoted(text)}.`);
}
