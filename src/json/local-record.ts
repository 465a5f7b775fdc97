import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { grouped } from '../base/phrases.js';
import { writeAtomic } from '../files/atomic.js';
import { readBounded } from '../files/disk.js';
import type { Validator } from './explain.js';
import { DOCUMENT_LIMIT, load } from './load.js';

/** Returns the text of a local record. It throws if the reader would refuse that text, so that none is written. */
export function serialise<T>(name: string, record: unknown, validate: Validator<T>): { text: string; record: T } {
  const text = `${JSON.stringify(record, null, 2)}\n`;
  if (Buffer.byteLength(text) > DOCUMENT_LIMIT) {
    throw new GuardError(
      `${name} would be over the limit of ${grouped(DOCUMENT_LIMIT)} bytes. Shorten what you put in it.`,
    );
  }
  return { text, record: load(name, Buffer.from(text), validate) };
}

/** Writes a record that only its owner can read. */
export function writePrivate(path: string, text: string, exclusive = false): void {
  mkdirSync(dirname(path), { recursive: true });
  writeAtomic(path, text, { mode: 0o600, exclusive });
}

/** Makes Git ignore a whole folder, by adding `*` to the rules in its `.gitignore`. */
export function ignoreAll(gitignore: string): void {
  const present = readBounded(gitignore, DOCUMENT_LIMIT);
  if (typeof present === 'string' && present !== 'absent') {
    throw new GuardError(`${gitignore} is too large, or is not a regular file. Remove it.`);
  }
  const rules = present === 'absent' ? Buffer.alloc(0) : present;
  if (/(?:^|\n)\*\s*$/.test(rules.toString())) return;
  mkdirSync(dirname(gitignore), { recursive: true });
  writeAtomic(gitignore, Buffer.concat([rules, Buffer.from(rules.length > 0 ? '\n*\n' : '*\n')]), { mode: 0o644 });
}
