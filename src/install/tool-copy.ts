// A copy of the tool in the Git directory serves every worktree, with or without node_modules. It outlives the npx
// cache, and needs no package.json.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { statOf } from '../files/disk.js';
import { PACKAGED_SKILL } from './agents/skill.js';
import type { Transaction } from './transaction.js';

const FOLDERS = ['dist/cli', 'hooks', PACKAGED_SKILL];

/** Builds the copy beside its place and then swaps it in, so that no hook ever finds half of one. */
export function copyTool(files: Transaction, source: string, copy: string): void {
  removeLeftovers(files, copy);
  const content = readPackage(source);
  if (isDeepStrictEqual(content, readPackage(copy))) return;
  files.createFolder(`${copy}.new`, content);
  if (statOf(copy)) files.rename(copy, `${copy}.old`);
  files.rename(`${copy}.new`, copy);
  removeLeftovers(files, copy);
  files.note('Copied the tool to', copy);
}

export function removeTool(files: Transaction, copy: string): void {
  removeLeftovers(files, copy);
  if (statOf(copy)) {
    files.rename(copy, `${copy}.old`);
    removeLeftovers(files, copy);
    files.note('Removed', copy);
  }
  files.removeIfEmpty(dirname(copy));
}

function removeLeftovers(files: Transaction, copy: string): void {
  for (const ending of ['.new', '.old']) files.remove(copy + ending);
}

/** Under Yarn's Plug'n'Play the package is in a zip file, which can be read only through paths that are strings. */
function readPackage(root: string): Map<string, string> {
  const names = FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder)).map((name) => join(folder, name)),
  );
  return new Map(names.map((name) => [name, readFileSync(join(root, name), 'latin1')]));
}
