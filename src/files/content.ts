import { grouped } from '../base/phrases.js';

/** Why a file's bytes were not loaded. */
export type Unloaded = 'absent' | 'not-regular' | 'too-large';

export type Content = Buffer | Unloaded;

export function unreadable(reason: Unloaded, limit: number): string {
  return {
    absent: 'There is no such file.',
    'not-regular': 'This must be a regular file, not a symlink, folder or device.',
    'too-large': `The file is over the limit of ${grouped(limit)} bytes.`,
  }[reason];
}
