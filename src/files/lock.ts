import { lock } from 'proper-lockfile';
import { GuardError, messageOf } from '../base/guard-error.js';

/** The holder renews its lock well within this time, so an older lock was left by a process that was killed. */
const STALE_MS = 10_000;

/** A waiting process tries again every 10 to 100 ms, for about two minutes. */
const RETRIES = { retries: 1200, minTimeout: 10, maxTimeout: 100, randomize: true };

/** Runs `work` while no other process holds the lock. The lock is a folder at `path`, whose parent must exist. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const options = { lockfilePath: path, realpath: false, stale: STALE_MS, retries: RETRIES };
  const release = await lock(path, options).catch((error: unknown) => {
    throw new GuardError(`The lock ${path} could not be taken: ${messageOf(error)}`);
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
