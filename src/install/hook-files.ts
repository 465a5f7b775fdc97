import { basename, dirname, join } from 'node:path';
import { statOf } from '../files/disk.js';
import { activeLines, newFile, type Parts, splitAtBlock, withBlock } from './block.js';
import { firstChoiceOf, type HooksFolder } from './hooks-folder.js';
import { isPreCommitScript } from './managers.js';
import {
  discard,
  forwardedHook,
  forwarderForStranded,
  forwarderTo,
  linkNeighbours,
  moveAside,
  restore,
} from './moved-hooks.js';
import { checkBlock, HOOKS, type Hook, lfsStandIn, newWorktreeBlock } from './shell.js';
import { type FileState, listFolder, readFile, type Transaction, textOf } from './transaction.js';

/** Under husky we also use post-checkout, to guard a new worktree. */
export type ManagedHook = Hook | 'post-checkout';

const SHEBANG = '#!/bin/sh\n';
const POSIX_SHELL = /^#![ \t]*(?:\S*\/env[ \t]+)?(?:\S*\/)?(?:ba|da|k|z)?sh(?:[ \t].*)?\n/;
/** The script's own path as a whole word of a command. */
const ITSELF = String.raw`"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?(?=[\s;&|]|$)`;
/** A file that starts as a shell script and then hands itself to another interpreter, as pip's scripts can. */
const TRAMPOLINE = new RegExp(String.raw`\bexec['"]? +(?!${ITSELF}|(?:\S*/)?(?:ba|da|k|z)?sh\b).* ${ITSELF}`, 'm');
const MAX_SCRIPT_BYTES = 1 << 20;
/** The script that version 1.0 put beside the hooks, and its first words. */
const OLD_SCRIPT = 'continuation-guard.sh';
const OLD_SCRIPT_START = "# shellcheck shell=sh\n# continuation-guard's Git hooks.";

/** Gives each of the hooks our block, and updates the block in files that another tool has renamed. */
export function addHooks(files: Transaction, folder: HooksFolder, hooks: readonly ManagedHook[]): void {
  files.removeDrafts(folder.path);
  for (const hook of hooks) addHook(files, folder, hook);
  for (const path of filesWithBlock(folder.path)) {
    const parts = splitAtBlock(textOf(path));
    // A block names its hook in the script's path or, in version 1.0, as the script's argument.
    const hook = HOOKS.find((name) => new RegExp(`(?:/hooks/|\\.sh" )${name}\\s`).test(parts.block));
    if (hook && files.write(path, hookText(folder, hook, parts))) files.note('Updated', path);
  }
  removeOldScript(files, folder.path);
  linkNeighbours(files, folder);

  const attributes = join(folder.path, '.gitattributes');
  const rules = hooks.map((hook) => `/${hook} text=auto eol=lf`);
  if (folder.home === 'tree' && rules.length > 0 && files.addBlock(attributes, rules)) {
    files.note('Kept the scripts LF in', attributes);
  }
}

function addHook(files: Transaction, folder: HooksFolder, hook: ManagedHook): void {
  // The pre-commit framework rewrites its own script, and runs the one with this ending first.
  const name = isPreCommitScript(textOf(join(folder.path, hook))) ? `${hook}.legacy` : hook;
  const path = join(folder.path, name);
  const state = readFile(path);
  if (state?.text !== undefined && takesBlock(folder, state)) {
    const parts = splitAtBlock(state.text);
    // A file that we created may have lost the right to run, for example in a commit from Windows.
    const mode = parts.isCreated && !folder.generated && !isEnabled(state) ? 0o755 : state.mode;
    if (files.put(path, { text: hookText(folder, hook, parts), mode })) {
      files.note(parts.block ? 'Updated' : 'Added a block to', path);
    }
  } else {
    const body = state ? moveAside(files, folder, name, state) : SHEBANG;
    files.put(path, { text: hookText(folder, hook, newFile(body)), mode: 0o755 });
    files.note('Created', path);
  }
}

/** The text of a hook file with the present block. */
export function hookText(folder: HooksFolder, hook: ManagedHook, found: Parts = newFile(SHEBANG)): string {
  const parts = found.isCreated ? withPresentBody(folder, hook, found) : found;
  if (hook === 'post-checkout') return withBlock(parts, newWorktreeBlock());
  // Commands above the block would run twice if the file were started again.
  const runsRestFirst = activeLines(parts.after).length > 0 && activeLines(parts.before).length === 0;
  const runRest = runsRestFirst ? `${folder.generated ? 'sh -e ' : ''}"$0" "$@"` : undefined;
  return withBlock(parts, checkBlock(hook, firstChoiceOf(folder).word, runRest));
}

/** Renews what we wrote below the block of a file that we created, unless someone has changed it. */
function withPresentBody(folder: HooksFolder, hook: ManagedHook, parts: Parts): Parts {
  const body = parts.before + parts.after;
  const moved = forwardedHook(body, [folder.path]);
  if (moved) return newFile(forwarderTo(folder, moved));
  return body === SHEBANG ? newFile(forwarderForStranded(folder, hook) ?? emptyHook(hook)) : parts;
}

function emptyHook(hook: string): string {
  if (hook !== 'pre-push' && hook !== 'post-checkout') return SHEBANG;
  return `${SHEBANG}# Git LFS cannot install its own hook while this file is here.\n${lfsStandIn(hook)}\n`;
}

function takesBlock({ generated }: HooksFolder, state: FileState & { text: string }): boolean {
  const { text } = state;
  if (text.includes('\0')) return false;
  if (splitAtBlock(text).block) return true;
  if (TRAMPOLINE.test(text)) return false;
  // husky runs its scripts with sh, whatever they say.
  if (generated) return !text.startsWith('#!') || text.includes('\n');
  return isEnabled(state) && (!text.startsWith('#!') || POSIX_SHELL.test(text));
}

/** Git ignores a hook that is not executable. */
export function isEnabled({ mode = 0 }: { mode?: number | undefined }): boolean {
  return process.platform === 'win32' || (mode & 0o100) !== 0;
}

/** Takes our block out of every file in the folders, whatever its name is now, and puts moved hooks back. */
export function removeHooks(files: Transaction, folders: readonly string[], usesLfs: boolean): void {
  const restored = new Set<string>();
  for (const folder of folders) {
    files.removeDrafts(folder);
    for (const path of filesWithBlock(folder)) {
      const { before, after, isCreated } = splitAtBlock(textOf(path));
      const body = (before + after).replaceAll('\r', '');
      const moved = forwardedHook(body, [dirname(path), ...folders]);
      if (moved) {
        restore(files, moved, path);
        restored.add(moved);
      } else if (isCreated && isOursAlone(path, body, folders)) {
        // Git LFS takes this text for an earlier hook of its own, and upgrades it.
        if (usesLfs && basename(path, '.legacy') === 'pre-push') files.write(path, `${SHEBANG}git lfs pre-push "$@"\n`);
        else files.remove(path);
      } else {
        files.write(path, before + after);
      }
      files.note(statOf(path) ? 'Restored' : 'Removed', path);
    }
    files.removeBlock(join(folder, '.gitattributes'));
    removeOldScript(files, folder);
  }
  for (const moved of restored) discard(files, moved);
}

/** Whether a file holds nothing but what we wrote, and is where we wrote it. Under another name, a hook may call it. */
function isOursAlone(path: string, body: string, folders: readonly string[]): boolean {
  const hook = basename(path, '.legacy');
  const isInPlace = folders.includes(dirname(path)) && [...HOOKS, 'post-checkout'].includes(hook);
  return isInPlace && (body === SHEBANG || body === emptyHook(hook));
}

/** Tools that chain hooks keep the earlier ones in the same folder, or in a subfolder such as `pre-commit.d`. */
export function filesWithBlock(folder: string): string[] {
  const pathsIn = (parent: string): string[] => listFolder(parent).map((name) => join(parent, name));
  return pathsIn(folder)
    .flatMap((path) => (basename(path) === '_' ? [] : [path, ...pathsIn(path)]))
    .filter((path) => /(?:pre|post)-/.test(path.slice(folder.length)) && (statOf(path)?.size ?? 0) < MAX_SCRIPT_BYTES)
    .filter((path) => splitAtBlock(textOf(path)).block);
}

function removeOldScript(files: Transaction, folder: string): void {
  const path = join(folder, OLD_SCRIPT);
  if (textOf(path).replaceAll('\r', '').startsWith(OLD_SCRIPT_START) && files.remove(path)) files.note('Removed', path);
}
