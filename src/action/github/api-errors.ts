import { GuardError, messageOf } from '../../base/guard-error.js';
import { IDLE_TIMEOUT_MS, TransientError } from './network.js';

/** GitHub will not show this to the token, or let it write this. */
export class RefusedError extends GuardError {}

export const INCOMPLETE = "GitHub's answer was incomplete. Run the job again.";

type Headers = Record<string, string | number | undefined>;

const LONGEST_QUOTE = 160;

/** Turns an error of Octokit's into one of ours, whose class says whether to try again. */
export function httpError(error: unknown): GuardError {
  const { response } = error as { response?: { status: number; headers: Headers } };
  const said = messageOf(error).slice(0, LONGEST_QUOTE);
  if (!response) return new TransientError(`GitHub's API could not be reached: ${said}`);
  const { status, headers } = response;
  // A rate limit answers 403 too, so that status alone does not mean a missing permission.
  const isLimit =
    headers['retry-after'] !== undefined || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(said);
  if (status === 429 || (status === 403 && isLimit)) return rateLimitError(headers);
  const message = `GitHub's API answered ${status}: ${said}`;
  if (status >= 500 || status === 408) return new TransientError(message, 1000 * (Number(headers['retry-after']) || 0));
  return status === 403 || status === 404 ? new RefusedError(message) : new GuardError(message);
}

interface GraphqlBody {
  data?: unknown;
  errors?: { type?: string; message: string; path?: (string | number)[] }[] | undefined;
}

/** The token may not see into a private fork. These fields are then null, as they are for one that was deleted. */
const FORK_FIELDS: readonly unknown[] = ['headRef', 'headRepository'];

/** GraphQL answers 200 whatever happens, so its errors are in the body. This also takes the harmless ones out of it. */
export function takeGraphqlError(answer: unknown, headers: Headers): GuardError | undefined {
  const body: GraphqlBody = typeof answer === 'object' && answer ? answer : {};
  const error = body.errors?.find(
    ({ type, path = [] }) => type !== 'FORBIDDEN' || !path.some((step) => FORK_FIELDS.includes(step)),
  );
  body.errors = undefined;
  if (!error) return body.data ? undefined : new TransientError(INCOMPLETE);
  if (error.type?.startsWith('RATE_LIMIT')) return rateLimitError(headers);
  if (error.type === 'FORBIDDEN') {
    return new RefusedError('GitHub refused to show the pull request. Give the job pull-requests: read.');
  }
  return new (error.type ? GuardError : TransientError)(`GitHub answered: ${error.message.slice(0, LONGEST_QUOTE)}`);
}

function rateLimitError(headers: Headers): TransientError {
  const message = "GitHub's rate limit was reached. Run the job again later.";
  if (headers['retry-after'] !== undefined) return new TransientError(message, 1000 * Number(headers['retry-after']));
  // For a secondary limit that names no time, GitHub asks for a wait of a minute, which is the default timeout.
  if (headers['x-ratelimit-remaining'] !== '0') return new TransientError(message, IDLE_TIMEOUT_MS);
  return new TransientError(message, Math.max(0, 1000 * Number(headers['x-ratelimit-reset']) - Date.now()));
}
