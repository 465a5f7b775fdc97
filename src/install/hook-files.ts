import { basename, join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { linkTarget, namesIn, statOf } from '../files/disk.js';
import { addBlock, hasBlock, removeBlock, textOf } from './block.js';
import type { HooksFolder } from './setup.js';
import type { Transaction } from './transaction.js';

export const HOOKS: readonly string[] = ['pre-commit', 'pre-merge-commit', 'pre-push'];
export const SCRIPT = 'continuation-guard.sh';

export type Note = (verb: string, path: string) => void;

const SCRIPT_MARK = "# continuation-guard's Git hooks.";
const SHEBANG = '#!/bin/sh\n';
const POSIX_SHELL = /^#![ \t]*(?:\S*\/env[ \t]+)?(?:\S*\/)?(?:ba|da|k|z)?sh(?:[ \t].*)?\n/;
const ASIDE = '-before-continuation-guard';

/**
 * A shell script gets a block that calls our script, which runs the hook again for the user's part. So that
 * part keeps its name, folder, arguments and stdin, and can still end in `exec`. Any other kind of hook moves,
 * under its own name, to a folder beside this one, and a shell script takes its place.
 */
export function addHooks(files: Transaction, folder: HooksFolder, script: Buffer, note: Note): void {
  const scriptPath = join(folder.path, SCRIPT);
  if (textOf(scriptPath)?.includes(SCRIPT_MARK) === false) {
    throw new GuardError(`${scriptPath} is in the way, and is not ours. Rename it.`);
  }
  if (files.write(scriptPath, script, 0o644)) note('Wrote', scriptPath);

  for (const hook of HOOKS) {
    const path = join(folder.path, hook);
    const existed = statOf(path) !== undefined;
    const mustMove = existed && !takesBlock(path, folder);
    if (mustMove) {
      if (isMirror(folder.path, hook)) files.remove(join(folder.path + ASIDE, hook));
      files.move(path, join(folder.path + ASIDE, hook));
      note('Moved the existing hook, which still runs, to', join(folder.path + ASIDE, hook));
    }
    const call = `exec sh "\${0%/*}/${SCRIPT}" ${hook} ${folder.isHusky ? "'sh -e'" : 'command'} "$0" "$@"`;
    const lines = [
      '# Runs the rest of this file, then checks the sidecars. `continuation-guard uninstall` removes this block.',
      `[ "\${CONTINUATION_GUARD_INNER-}" = "$PWD ${hook} $*" ] || ${call}`,
    ];
    if (addBlock(files, path, lines, mustMove ? forwarder(folder, hook) : SHEBANG, 0o755)) {
      note(existed && !mustMove ? 'Added a block to' : 'Created', path);
    }
  }
  mirror(files, folder.path);

  const attributes = join(folder.path, '.gitattributes');
  const rules = [SCRIPT, ...HOOKS].map((name) => `/${name} text=auto eol=lf`);
  if (folder.home === 'tree' && addBlock(files, attributes, rules, '', 0o644))
    note('Kept the scripts LF in', attributes);
}

export function removeHooks(files: Transaction, folder: HooksFolder, note: Note): void {
  const aside = folder.path + ASIDE;
  const isInUse = HOOKS.map((hook) => {
    const path = join(folder.path, hook);
    const outcome = removeBlock(files, path, [SHEBANG, forwarder(folder, hook)]);
    const hasMoved = statOf(join(aside, hook)) !== undefined && !isMirror(folder.path, hook);
    if (outcome === 'removed' && hasMoved) files.move(join(aside, hook), path);
    if (outcome) note(outcome === 'removed' && !hasMoved ? 'Removed' : 'Restored', path);
    return hasMoved && outcome !== 'removed';
  }).includes(true);

  if (!isInUse && statOf(aside)) {
    for (const name of namesIn(aside)) if (isMirror(folder.path, name)) files.remove(join(aside, name));
    files.removeIfEmpty(aside);
  }
  const attributes = join(folder.path, '.gitattributes');
  const outcome = removeBlock(files, attributes, ['']);
  if (outcome) note(outcome === 'removed' ? 'Removed' : 'Restored', attributes);
  if (files.remove(join(folder.path, SCRIPT))) note('Removed', join(folder.path, SCRIPT));
}

export function hasHooks(folder: HooksFolder): boolean {
  return HOOKS.some((hook) => hasBlock(textOf(join(folder.path, hook))));
}

function takesBlock(path: string, { isHusky }: HooksFolder): boolean {
  const stats = statOf(path);
  if (stats?.isDirectory()) throw new GuardError(`${path} is a folder, where a hook should be. Move it.`);
  const text = textOf(path);
  if (text === undefined || text.includes('\0')) return false;
  if (hasBlock(text)) return true;
  // husky runs its scripts with `sh`, whatever they say. Git ignores one that is not executable.
  if (isHusky) return !text.startsWith('#!') || text.includes('\n');
  const isEnabled = process.platform === 'win32' || ((stats?.mode ?? 0) & 0o100) !== 0;
  return isEnabled && (!text.startsWith('#!') || POSIX_SHELL.test(text));
}

function forwarder({ path, isHusky }: HooksFolder, hook: string): string {
  const folder = Buffer.from(basename(path))
    .toString('latin1')
    .replace(/["$`\\]/g, '\\$&');
  const run = isHusky ? 'exec sh -e "$own" "$@"' : '[ ! -x "$own" ] || exec "$own" "$@"';
  return `${SHEBANG}own="\${0%/*}/../${folder}${ASIDE}/${hook}"\n${run}\n`;
}

/** A hook that was moved may look for files beside itself. */
function mirror(files: Transaction, folder: string): void {
  const aside = folder + ASIDE;
  if (!statOf(aside) || process.platform === 'win32') return;
  for (const name of namesIn(folder)) {
    if (!name.endsWith('.sample') && !statOf(join(aside, name)))
      files.link(mirrorTarget(folder, name), join(aside, name));
  }
}

function mirrorTarget(folder: string, name: string): string {
  return `../${basename(folder)}/${name}`;
}

function isMirror(folder: string, name: string): boolean {
  const path = join(folder + ASIDE, name);
  return !!statOf(path)?.isSymbolicLink() && linkTarget(path).toString() === mirrorTarget(folder, name);
}
