import { getInput } from '@actions/core';
import { GuardError } from '../base/guard-error.js';
import { quoted, series } from '../base/phrases.js';
import { isCommitId, isZeroId } from '../git/ids.js';
import { isTaskId } from '../tasks/paths.js';

export interface Inputs {
  token: string;
  failOn: 'any' | 'changed' | 'never';
  reviewedRef: string | undefined;
  tasks: string[];
  pullRequest: number | undefined;
  reviewStatus: 'off' | 'current' | 'base-update';
  dismissStale: boolean;
  comment: boolean;
  audit: boolean;
}

export function readInputs(): Inputs {
  const reviewedRef = read(
    'reviewed-ref',
    'a full commit ID',
    (text) => isZeroId(text) || isCommitId(text),
  ).toLowerCase();
  const tasks = getInput('tasks')
    .split(/[\s,]+/)
    .filter(Boolean);
  const stray = tasks.find((task) => !isTaskId(task));
  if (stray) throw refusal('tasks', 'task IDs such as TASK-001, with commas or spaces between them', stray);
  const token = getInput('github-token');
  if (!token) throw new GuardError("The input github-token is empty. Leave it out to use the job's token.");
  // The HTTP client's own complaint would quote it.
  if (/[^!-~]/.test(token))
    throw new GuardError('The input github-token holds a space or a line break. Paste it again.');
  return {
    token,
    failOn: choice('fail-on', ['any', 'changed', 'never']),
    reviewedRef: isZeroId(reviewedRef) ? undefined : reviewedRef,
    tasks,
    pullRequest:
      Number(read('pull-request', "a pull request's number", (text) => /^(?:[1-9]\d{0,8})?$/.test(text))) || undefined,
    reviewStatus: choice('review-status', ['off', 'current', 'base-update']),
    dismissStale: flag('dismiss-stale'),
    comment: flag('comment'),
    audit: flag('audit'),
  };
}

function read(name: string, expected: string, isAccepted: (text: string) => boolean): string {
  const text = getInput(name);
  if (!isAccepted(text.toLowerCase())) throw refusal(name, expected, text);
  return text;
}

/** The first is the default. */
function choice<const T extends string>(name: string, values: readonly [T, ...T[]]): T {
  const text = read(name, series(values, 'or'), (typed) => typed === '' || values.includes(typed as T));
  return (text.toLowerCase() as T) || values[0];
}

function flag(name: string): boolean {
  return choice(name, ['false', 'true']) === 'true';
}

function refusal(name: string, expected: string, text: string): GuardError {
  return new GuardError(`The input ${name} must be ${expected}, not ${quoted(text)}.`);
}
