import { messageOf } from '../../base/guard-error.js';
import { RefusedError } from '../github/api-errors.js';
import type { Log } from './log.js';

/** Returns whether the write was made. A failure is only a warning, which names the permission if that is the cause. */
export async function tryWrite(
  log: Log,
  what: string,
  permission: string,
  write: () => Promise<unknown>,
): Promise<boolean> {
  try {
    await write();
    return true;
  } catch (error) {
    const remedy = error instanceof RefusedError ? ` Give the job ${permission}; a fork's token cannot have it.` : '';
    log.annotate('warning', `${what} was not written.${remedy} (${messageOf(error)})`);
    return false;
  }
}
