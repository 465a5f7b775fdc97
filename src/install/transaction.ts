import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GuardError, messageOf } from '../base/guard-error.js';
import { writeAtomic } from '../files/atomic.js';
import { hasCode, namesIn, statOf } from '../files/disk.js';
import { withLock } from '../files/lock.js';
import type { Repository } from '../git/repository.js';
import { newFile, splitAtBlock, withBlock } from './block.js';

/** A regular file, with its bytes as Latin-1 text, or a symlink. */
export type FileState = { text: string; mode: number; target?: never } | { target: string; text?: never; mode?: never };

/** The name of a draft that `writeAtomic` or `replace` leaves if its process is killed. */
const DRAFT = /^\.[0-9a-f-]{36}\.tmp$/;

/** Returns undefined if nothing is at the path. */
export function readFile(path: string): FileState | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (stats.isSymbolicLink()) return { target: readlinkSync(path) };
  if (!stats.isFile()) throw new GuardError(`${path} is in the way, because it is not a regular file. Move it.`);
  return { text: readFileSync(path, 'latin1'), mode: stats.mode & 0o7777 };
}

/** Returns an empty text unless a regular file is at the path. */
export function textOf(path: string): string {
  return statOf(path)?.isFile() ? readFileSync(path, 'latin1') : '';
}

/** Returns no names unless a folder is at the path. */
export function listFolder(path: string): string[] {
  return statOf(path)?.isDirectory() ? namesIn(path) : [];
}

/**
 * The changes of one `install` or `uninstall`. If one fails, all are undone. A killed process undoes nothing, so each
 * change is atomic, and callers order them so that the hooks work after every one. Each returns whether it did anything.
 */
export class Transaction {
  readonly #undo: (() => void)[] = [];
  readonly #notes: string[] = [];

  private constructor(private readonly top: string) {}

  /** Runs `work` while no other transaction runs in this clone, and returns its notes. */
  static async run(repo: Repository, work: (files: Transaction) => Promise<void>): Promise<string[]> {
    const files = new Transaction(repo.requireWorkingTree());
    const { commonFolder } = repo.location;
    try {
      // Otherwise we would wait for a lock that can never be taken.
      accessSync(commonFolder, constants.W_OK);
    } catch {
      throw unwritable(commonFolder);
    }
    return withLock(join(commonFolder, 'continuation-guard.lock'), async () => {
      try {
        await work(files);
        return files.#notes;
      } catch (error) {
        for (const undo of files.#undo.reverse()) undo();
        const { path } = error as NodeJS.ErrnoException;
        if (path && DRAFT.test(basename(path)) && hasCode(error, 'EACCES', 'EROFS')) throw unwritable(dirname(path));
        throw new GuardError(`Nothing was changed. ${messageOf(error)}`);
      }
    });
  }

  /** Adds a line about a path to what the user is told. */
  note(action: string, path: string): void {
    this.#notes.push(`${action} ${relative(this.top, path).replaceAll(sep, '/')}`);
  }

  /** Runs some steps, and returns whether they changed a file. */
  changedBy(steps: () => void): boolean {
    const before = this.#undo.length;
    steps();
    return this.#undo.length > before;
  }

  /** Replaces whatever file or symlink is at the path. */
  put(path: string, state: FileState): boolean {
    const old = readFile(path);
    if (isDeepStrictEqual(old, state)) return false;
    this.#makeFolder(dirname(path));
    replace(path, state);
    this.#undo.push(() => (old ? replace(path, old) : unlinkSync(path)));
    return true;
  }

  /** A file that exists keeps its mode. */
  write(path: string, text: string, mode = 0o644): boolean {
    const old = readFile(path);
    if (old?.target) throw new GuardError(`${path} is in the way, because it is a symlink. Move it.`);
    return this.put(path, { text, mode: old?.mode ?? mode });
  }

  /** Adds or updates our block in a plain list such as `.gitattributes`. */
  addBlock(path: string, lines: readonly string[]): boolean {
    return this.write(path, withBlock(statOf(path) ? splitAtBlock(textOf(path)) : newFile(''), lines));
  }

  /** Undoes `addBlock`. A file that we created goes too, unless someone has added to it. */
  removeBlock(path: string): boolean {
    const { before, block, after, isCreated } = splitAtBlock(textOf(path));
    if (!block) return false;
    return isCreated && before + after === '' ? this.remove(path) : this.write(path, before + after);
  }

  /** Creates a folder of executable files, given by their paths inside it. This alone is not atomic. */
  createFolder(folder: string, content: ReadonlyMap<string, string>): void {
    this.#makeFolder(folder);
    for (const [name, text] of content) {
      const path = join(folder, name);
      this.#makeFolder(dirname(path));
      this.#undo.push(() => rmSync(path, { force: true }));
      writeFileSync(path, text, { encoding: 'latin1', flag: 'wx', mode: 0o755 });
    }
  }

  /** Nothing may be at `to`. */
  rename(from: string, to: string): void {
    renameSync(from, to);
    this.#undo.push(() => renameSync(to, from));
  }

  /** Removes a file, a symlink, or a folder with all that is in it. */
  remove(path: string): boolean {
    if (statOf(path)?.isDirectory()) {
      for (const name of namesIn(path)) this.remove(join(path, name));
      rmdirSync(path);
      this.#undo.push(() => mkdirSync(path));
      return true;
    }
    const old = readFile(path);
    if (!old) return false;
    unlinkSync(path);
    this.#undo.push(() => replace(path, old));
    return true;
  }

  removeIfEmpty(folder: string): void {
    if (statOf(folder)?.isDirectory() && namesIn(folder).length === 0) this.remove(folder);
  }

  /** Removes what a killed transaction left in a folder. */
  removeDrafts(folder: string): void {
    for (const name of listFolder(folder)) if (DRAFT.test(name)) this.remove(join(folder, name));
  }

  #makeFolder(folder: string): void {
    if (statOf(folder)) return;
    this.#makeFolder(dirname(folder));
    mkdirSync(folder);
    this.#undo.push(() => rmdirSync(folder));
  }
}

function unwritable(folder: string): GuardError {
  return new GuardError(`Nothing was changed. ${folder} cannot be written to. Check its permissions.`);
}

function replace(path: string, state: FileState): void {
  if (state.target === undefined) {
    writeAtomic(path, Buffer.from(state.text, 'latin1'), state);
  } else {
    const draft = join(dirname(path), `.${randomUUID()}.tmp`);
    symlinkSync(state.target, draft);
    renameSync(draft, path);
  }
}
