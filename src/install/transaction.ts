import { mkdirSync, readFileSync, renameSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GuardError, messageOf } from '../base/guard-error.js';
import { writeAtomic } from '../files/atomic.js';
import { linkTarget, namesIn, statOf } from '../files/disk.js';

/** Changes to files that are all made, or all undone. Each method says whether it changed anything. */
export class Transaction {
  readonly #undo: (() => void)[] = [];

  static run<T>(work: (files: Transaction) => T): T {
    const files = new Transaction();
    try {
      return work(files);
    } catch (error) {
      for (const undo of files.#undo.reverse()) undo();
      throw new GuardError(`Nothing was changed. ${messageOf(error)}`);
    }
  }

  /** A file that is there keeps its mode. */
  write(path: string, content: Buffer, mode: number): boolean {
    const stats = statOf(path);
    if (stats && !stats.isFile()) throw new GuardError(`${path} is in the way, and is not a regular file. Move it.`);
    const old = stats && { content: readFileSync(path), mode: stats.mode & 0o7777 };
    if (old?.content.equals(content)) return false;
    this.#makeFolder(dirname(path));
    writeAtomic(path, content, { mode: old?.mode ?? mode });
    this.#undo.push(() => (old ? writeAtomic(path, old.content, old) : unlinkSync(path)));
    return true;
  }

  move(from: string, to: string): void {
    if (statOf(to)) throw new GuardError(`${to} is in the way. Move it.`);
    this.#makeFolder(dirname(to));
    renameSync(from, to);
    this.#undo.push(() => renameSync(to, from));
  }

  link(target: string, path: string): void {
    symlinkSync(target, path);
    this.#undo.push(() => unlinkSync(path));
  }

  /** A file, a symlink, or a folder with all that is in it. */
  remove(path: string): boolean {
    const stats = statOf(path);
    if (stats?.isDirectory()) {
      for (const name of namesIn(path)) this.remove(join(path, name));
      rmdirSync(path);
      this.#undo.push(() => mkdirSync(path));
    } else if (stats) {
      const content = stats.isFile() ? readFileSync(path) : linkTarget(path);
      unlinkSync(path);
      this.#undo.push(() => (stats.isFile() ? writeAtomic(path, content, stats) : symlinkSync(content, path)));
    }
    return stats !== undefined;
  }

  removeIfEmpty(folder: string): void {
    if (statOf(folder)?.isDirectory() && namesIn(folder).length === 0) this.remove(folder);
  }

  #makeFolder(folder: string): void {
    if (statOf(folder)) return;
    this.#makeFolder(dirname(folder));
    mkdirSync(folder);
    this.#undo.push(() => rmdirSync(folder));
  }
}
