import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

export interface TemporaryFolder {
  path: string;
  remove(): void;
}

/** Makes a private folder, which is also removed if the process is interrupted. */
export function temporaryFolder(prefix: string = join(tmpdir(), 'continuation-guard-')): TemporaryFolder {
  const path = mkdtempSync(prefix);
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
