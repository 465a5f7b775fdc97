import { messageOf } from '../../base/guard-error.js';
import { RefusedError } from '../github/api-errors.js';
import type { Log } from './log.js';

/** Makes a write, and returns the error if it fails. It also logs a warning, which names the permission if that is the cause. */
export async function tryWrite(
  log: Log,
  what: string,
  permission: string,
  write: () => Promise<unknown>,
): Promise<unknown> {
  try {
    await write();
    return undefined;
  } catch (error) {
    const remedy = error instanceof RefusedError ? ` Give the job ${permission}; a fork's token cannot have it.` : '';
    log.annotate('warning', `${what} was not written.${remedy} (${messageOf(error)})`);
    return error;
  }
}
