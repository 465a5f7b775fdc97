import { readFileSync } from 'node:fs';
import { statOf } from '../files/disk.js';
import type { Transaction } from './transaction.js';

// Our lines in a file that is the user's. Text is handled as Latin-1, so that every other byte survives.

const BEGIN = '# >>> continuation-guard';
const CREATED = ' (new file)';
const BLOCK = /^# >>> continuation-guard( \(new file\))?\r?\n.*?^# <<< continuation-guard\r?\n/ms;

/** Undefined unless there is a regular file. */
export function textOf(path: string): string | undefined {
  return statOf(path)?.isFile() ? readFileSync(path, 'latin1') : undefined;
}

export function hasBlock(text: string | undefined): boolean {
  return text !== undefined && BLOCK.test(text);
}

/** Puts the lines at the top of a file, below any `#!` line. A file that is not there starts as `stub`. */
export function addBlock(
  files: Transaction,
  path: string,
  lines: readonly string[],
  stub: string,
  mode: number,
): boolean {
  const present = textOf(path);
  const isOurs = present === undefined || BLOCK.exec(present)?.[1] !== undefined;
  const block = `${[BEGIN + (isOurs ? CREATED : ''), ...lines, '# <<< continuation-guard'].join('\n')}\n`;
  const text = present ?? stub;
  const place = hasBlock(text) ? BLOCK : /(?<=^#![^\n]*\n)|^(?!#!)/;
  return files.write(
    path,
    Buffer.from(
      text.replace(place, () => block),
      'latin1',
    ),
    mode,
  );
}

/** Restores the bytes from before `addBlock`. A file of ours that nobody has added to goes too. */
export function removeBlock(
  files: Transaction,
  path: string,
  stubs: readonly string[],
): 'removed' | 'restored' | undefined {
  const text = textOf(path) ?? '';
  const match = BLOCK.exec(text);
  if (!match) return undefined;
  const rest = text.replace(BLOCK, '');
  if (match[1] && stubs.includes(rest.replaceAll('\r', ''))) {
    files.remove(path);
    return 'removed';
  }
  files.write(path, Buffer.from(rest, 'latin1'), 0);
  return 'restored';
}
