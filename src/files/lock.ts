import pRetry from 'p-retry';
import { GuardError } from '../base/guard-error.js';
import { hasCode } from './disk.js';
import { explainWriteFailure, isBusyOnWindows } from './write-failure.js';

/** The holder renews its lock well within this time, so an older lock was left by a process that was killed. */
const PATIENT = { stale: 10_000 };

/** A holder that may safely lose its lock need not be given as long, and need not be told. */
const FENCED = { stale: 3_000, onCompromised: ignore };

/** A waiting process tries again every 10 to 100 ms, for about two minutes. */
const RETRIES = { retries: 1200, minTimeout: 10, maxTimeout: 100, randomize: true };

export interface LockOptions {
  /** The work itself makes sure that it writes nothing once another process has taken the lock over. */
  isFenced?: boolean;
}

/** Runs `work` while no other process holds the lock. The lock is a folder at `path`, whose parent must exist. */
export async function withLock<T>(path: string, work: () => Promise<T>, { isFenced }: LockOptions = {}): Promise<T> {
  // Loading the library installs signal handlers, which a program that only reads should not get.
  const { lock } = (await import('proper-lockfile')).default;
  const take = (): ReturnType<typeof lock> =>
    lock(path, { lockfilePath: path, realpath: false, ...(isFenced ? FENCED : PATIENT) });
  // The library's own retries would also wait two minutes for a full disk or a read-only folder.
  const release = await pRetry(take, { ...RETRIES, shouldRetry: ({ error }) => isContended(error) }).catch((error) => {
    if (!hasCode(error, 'ELOCKED')) throw explainWriteFailure(error, path);
    throw new GuardError(`Another process has held the lock ${path} for two minutes. Let it end, and try again.`);
  });
  // Node reports a write past the limit on file size as an error. The library would let the signal end the process.
  process.on('SIGXFSZ', ignore);
  try {
    return await work();
  } finally {
    // A lock that cannot be released goes stale, so that is no reason to call the work failed.
    await release().catch(ignore);
    process.off('SIGXFSZ', ignore);
  }
}

/** The folder can also vanish just after it was made, when two processes take over a stale lock together. */
function isContended(error: unknown): boolean {
  const hasVanished = hasCode(error, 'ENOENT') && (error as NodeJS.ErrnoException).syscall !== 'mkdir';
  return hasCode(error, 'ELOCKED') || hasVanished || isBusyOnWindows(error);
}

function ignore(): void {}
