import { randomUUID } from 'node:crypto';
import { chmodSync, linkSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface WriteOptions {
  mode: number;
  /** Fail with `EEXIST` if anything is at the path. Of several writers at once, exactly one succeeds. */
  exclusive?: boolean;
}

/** Whenever the process dies, the path holds the old content or the new. A symlink there is never followed. */
export function writeAtomic(path: string, content: string | Buffer, { mode, exclusive }: WriteOptions): void {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { flag: 'wx', mode, flush: true });
    chmodSync(draft, mode);
    (exclusive ? linkSync : renameSync)(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
