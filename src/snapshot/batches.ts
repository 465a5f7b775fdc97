import { setImmediate } from 'node:timers/promises';
import type { ProgressOption } from '../base/progress.js';

/** How a caller follows and stops work on many files. */
export interface Monitor extends ProgressOption {
  signal?: AbortSignal;
}

const BATCH_SIZE = 256;

/** Gives the items in batches. File access is synchronous, so a signal can only be handled between two of them. */
export async function* inBatches<T>(step: string, items: readonly T[], monitor: Monitor): AsyncGenerator<T[]> {
  for (let done = 0; done < items.length; done += BATCH_SIZE) {
    await stopIfAborted(monitor);
    monitor.onProgress?.(step, done, items.length);
    yield items.slice(done, done + BATCH_SIZE);
  }
}

export async function stopIfAborted({ signal }: Monitor): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
}
