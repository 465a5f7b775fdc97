import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import pRetry from 'p-retry';
import { hasCode, namesIn, statOf } from '../files/disk.js';
import { withLock } from '../files/lock.js';
import { encodePath } from '../files/path-bytes.js';
import { explainWriteFailure, isBusyOnWindows } from '../files/write-failure.js';

// A writer works in two folders inside `.wep`, and Git can commit neither. The lock is empty. The draft holds only a
// folder named `.git`, which Git never looks into. The repository's own `.git` would not do: it may be on another
// disk, and agents' sandboxes often make it read-only.

const LOCK_NAME = '.lock';
const DRAFT_NAME = /^\.draft-[\da-f-]{36}$/;

/** A private folder in which files are prepared, and from which each is moved into its place in one step. */
export class Draft {
  constructor(private readonly folder: string) {}

  /** Writes a file in the draft, and returns its path. */
  write(name: string, content: string | Buffer, mode?: number): string {
    const path = `${this.folder}/${name}`;
    if (name.includes('/') && !statOf(dirname(path))) mkdirSync(dirname(path));
    writeFileSync(path, content, { flush: true });
    if (mode !== undefined) chmodSync(path, mode);
    return path;
  }

  /** Prepares the new content of a file, with the mode that it has now. */
  revise(path: string, content: string | Buffer): string {
    return this.write(basename(path), content, statOf(path)?.mode);
  }

  /** Whenever the process dies, the path holds the old content or the new. */
  replace(path: string, content: string | Buffer): Promise<void> {
    return move(this.revise(path, content), path);
  }
}

export function move(from: string, to: string): Promise<void> {
  const retries = { retries: 50, minTimeout: 10, maxTimeout: 100 };
  return pRetry(() => renameSync(encodePath(from), encodePath(to)), {
    ...retries,
    shouldRetry: ({ error }) => isBusyOnWindows(error),
  });
}

/**
 * Runs `work` as the only writer in a root. A lock that was left by a killed process is taken over after a while, and
 * that can also befall a live one that was suspended. So each writer takes every other draft before it reads. The
 * one that lost its draft can replace nothing, and starts again.
 */
export async function withDraft<T>(root: string, work: (draft: Draft) => Promise<T>): Promise<T> {
  const wep = `${root}/.wep`;
  const attempt = async (): Promise<{ result: T } | undefined> => {
    const own = `.draft-${randomUUID()}`;
    const folder = `${wep}/${own}/.git`;
    try {
      mkdirSync(`${wep}/${own}`);
      mkdirSync(folder);
      const others = namesIn(wep).filter((name) => name !== own && DRAFT_NAME.test(name));
      // Moving a draft takes it from its writer in one step. It is then deleted with this one.
      for (const name of others) await move(`${wep}/${name}`, `${folder}/${name}`).catch(unlessGone);
      return { result: await work(new Draft(folder)) };
    } catch (error) {
      const { path = '' } = error as NodeJS.ErrnoException;
      if (hasCode(error, 'ENOENT') && path.includes(own) && !statOf(folder)) return undefined;
      throw explainWriteFailure(error, `${wep}/tasks`);
    } finally {
      rmSync(`${wep}/${own}`, { recursive: true, force: true, maxRetries: 5 });
    }
  };
  for (;;) {
    const done = await withLock(`${wep}/${LOCK_NAME}`, attempt, { isFenced: true });
    if (done) return done.result;
  }
}

function unlessGone(error: unknown): void {
  if (!hasCode(error, 'ENOENT')) throw error;
}
