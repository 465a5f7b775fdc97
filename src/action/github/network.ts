import { setTimeout } from 'node:timers/promises';
import pRetry from 'p-retry';
import { GuardError } from '../../base/guard-error.js';

const DEFAULT_SECONDS = 60;

/** How long a network call may go without progress. It is also the longest wait that GitHub can ask for. */
export const IDLE_TIMEOUT_MS = Math.ceil(
  1000 * (Number(process.env.CONTINUATION_GUARD_NETWORK_TIMEOUT) || DEFAULT_SECONDS),
);

/** At the default timeout, the first retry comes after half a second. */
const FIRST_RETRY_MS = IDLE_TIMEOUT_MS / 120;

/** At the default timeout, a lagging answer is read again after 1 second, and then after 3. */
const LAG_WAITS_MS = [IDLE_TIMEOUT_MS / 60, IDLE_TIMEOUT_MS / 20];

/** A failure that may not happen again. */
export class TransientError extends GuardError {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** Tries a call, to the API or through Git, three times. If GitHub asks for too long a wait, it fails at once. */
export function withRetries<T>(call: () => Promise<T>): Promise<T> {
  return pRetry(call, {
    retries: 2,
    minTimeout: FIRST_RETRY_MS,
    shouldRetry: async ({ error }) => {
      if (!(error instanceof TransientError) || error.retryAfterMs > IDLE_TIMEOUT_MS) return false;
      await setTimeout(error.retryAfterMs);
      return true;
    },
  });
}

/** GitHub's API can lag behind a push. This reads again while the answer looks old, and then returns the last one. */
export async function untilFresh<T>(read: () => Promise<T>, isFresh: (answer: T) => boolean): Promise<T> {
  let answer = await read();
  for (const wait of LAG_WAITS_MS) {
    if (isFresh(answer)) break;
    await setTimeout(wait);
    answer = await read();
  }
  return answer;
}
