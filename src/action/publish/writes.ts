import { messageOf } from '../../base/guard-error.js';
import { Refused } from '../github/api.js';
import type { Log } from './log.js';

/** A write that fails never changes the verdict: it is a warning, which names the permission if that is the cause. */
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
    const remedy =
      error instanceof Refused ? ` Give the job ${permission}; a fork's or Dependabot's token cannot have it.` : '';
    log.annotate('warning', `${what} was not written.${remedy} (${messageOf(error)})`);
    return false;
  }
}
