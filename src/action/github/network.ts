import { setTimeout } from 'node:timers/promises';
import pRetry from 'p-retry';
import { GuardError } from '../../base/guard-error.js';

const DEFAULT_SECONDS = 60;

/** How long a network call may go without progress, and the longest `retry-after` that is waited for. */
export const PATIENCE_MS = Math.ceil(
  1000 * (Number(process.env.CONTINUATION_GUARD_NETWORK_TIMEOUT) || DEFAULT_SECONDS),
);

/** A failure that may pass. */
export class Transient extends GuardError {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** Three tries. */
export function retrying<T>(call: () => Promise<T>): Promise<T> {
  return pRetry(call, {
    retries: 2,
    minTimeout: PATIENCE_MS / 120,
    shouldRetry: async ({ error }) => {
      if (!(error instanceof Transient) || error.retryAfterMs > PATIENCE_MS) return false;
      await setTimeout(error.retryAfterMs);
      return true;
    },
  });
}
