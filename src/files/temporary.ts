import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onExit } from 'signal-exit';
import { GuardError } from '../base/guard-error.js';
import { hasCode } from './disk.js';
import { explainWriteFailure } from './write-failure.js';

export interface TemporaryFolder {
  path: string;
  remove(): void;
}

/** Makes a private folder, which is also removed if the process is interrupted. */
export function temporaryFolder(prefix: string = join(tmpdir(), 'continuation-guard-')): TemporaryFolder {
  const path = makeFolder(prefix);
  const remove = (): void => {
    forget();
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  const forget = onExit(remove);
  return { path, remove };
}

export async function inTemporaryFolder<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = temporaryFolder();
  try {
    return await use(folder.path);
  } finally {
    folder.remove();
  }
}

function makeFolder(prefix: string): string {
  try {
    return mkdtempSync(prefix);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) throw explainWriteFailure(error, dirname(prefix));
    throw new GuardError(`${dirname(prefix)} is not a folder, so no temporary file can be made. Check TMPDIR.`);
  }
}
