import { GuardError } from '../base/guard-error.js';
import { hasCode } from './disk.js';

/** Turns the system's error for a full disk or a read-only folder into one with a remedy. Others stay as they are. */
export function explainWriteFailure(error: unknown, path: string): unknown {
  const failed = (cause: string): GuardError => new GuardError(`${path} could not be written: ${cause}`);
  if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG')) {
    return failed('the disk is full, or a quota is used up. Free some space, and run the command again.');
  }
  if (hasCode(error, 'EACCES', 'EPERM', 'EROFS')) {
    return failed('the folder is read-only. Make it writable, and run the command again.');
  }
  return error;
}

/** Windows refuses to replace or remove what a reader or a virus scanner has open, which lasts only a moment. */
export function isBusyOnWindows(error: unknown): boolean {
  return process.platform === 'win32' && hasCode(error, 'EPERM', 'EACCES', 'EBUSY');
}
