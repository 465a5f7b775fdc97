// Only a shell script can take our block. Any other hook moves to a folder beside the hooks folder, where it keeps
// its name and depth, and a forwarder takes its place. It is copied before it is replaced, so it runs at every moment.

import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { statOf } from '../files/disk.js';
import { asBytes } from './block.js';
import type { HooksFolder } from './hooks-folder.js';
import { type FileState, listFolder, readFile, type Transaction, textOf } from './transaction.js';

const SUFFIX = '-before-continuation-guard';
const FORWARDER =
  /^#!\/bin\/sh\nown="\$\{0%\/\*\}\/\.\.\/(.+)"\n(?:\[ -e "\$own" \].*\n)*.*exec (?:sh -e )?"\$own" "\$@"\n$/;

/** Copies a hook aside, and returns the forwarder that is to replace it. */
export function moveAside(files: Transaction, folder: HooksFolder, hook: string, state: FileState): string {
  for (let number = 1; ; number++) {
    // Another hook of this name may have been moved earlier, and a renamed forwarder may still run it.
    const suffix = number === 1 ? SUFFIX : `${SUFFIX}-${number}`;
    const path = join(folder.path + suffix, hook);
    if (holdsHook(path) && !isDeepStrictEqual(readFile(path), state)) continue;
    files.put(path, state);
    files.note('Moved the existing hook, which still runs, to', path);
    linkNeighbours(files, folder);
    // A script can serve several hooks through symlinks. The forwarder would run it under this one hook's name.
    redirectLinks(files, folder.path, join(folder.path, hook), path);
    return forwarder(folder, suffix, hook);
  }
}

/** The forwarder for a hook that lies aside with nothing to run it, as an interrupted version 1.0 could leave it. */
export function forwarderForStranded(folder: HooksFolder, hook: string): string | undefined {
  return holdsHook(join(folder.path + SUFFIX, hook)) ? forwarder(folder, SUFFIX, hook) : undefined;
}

/** If `text` is a forwarder, returns the hook that it runs from beside one of the folders. */
export function forwardedHook(text: string, folders: readonly string[]): string | undefined {
  const written = FORWARDER.exec(text)?.[1];
  if (written === undefined) return undefined;
  const name = Buffer.from(written.replace(/\\(.)/g, '$1'), 'latin1').toString();
  return folders.map((folder) => join(dirname(folder), name)).find(holdsHook);
}

/** The present form of the forwarder to a hook that was moved out of this folder. */
export function forwarderTo(folder: HooksFolder, moved: string): string {
  return forwarder(folder, dirname(moved).slice(dirname(moved).lastIndexOf(SUFFIX)), basename(moved));
}

/** Puts a copy of a moved hook in the place of its forwarder, which may have been renamed or copied elsewhere. */
export function restore(files: Transaction, moved: string, path: string): void {
  const state = readFile(moved) as FileState;
  const isInFirstFolder = dirname(path) === originOf(dirname(moved));
  if (state.target === undefined || isAbsolute(state.target) || isInFirstFolder) files.put(path, state);
  else files.put(path, { target: relative(dirname(path), resolve(originOf(dirname(moved)), state.target)) });
}

/** Removes a hook that was restored, and its folder once that holds only our links. */
export function discard(files: Transaction, moved: string): void {
  const aside = dirname(moved);
  redirectLinks(files, originOf(aside), moved, join(originOf(aside), basename(moved)));
  files.remove(moved);
  files.removeDrafts(aside);
  if (listFolder(aside).every((name) => isLink(join(aside, name)))) files.remove(aside);
}

/** A hook that was moved may look for files beside itself, so each of its neighbours gets a symlink there. */
export function linkNeighbours(files: Transaction, { path }: HooksFolder): void {
  if (process.platform === 'win32') return;
  // Git refuses to read its own files, such as .gitattributes, through a symlink.
  const neighbours = listFolder(path).filter((name) => !/^\.git|\.sample$/.test(name));
  const scripts = neighbours.filter((name) => /^(?:pre|post)-/.test(name)).map((name) => textOf(join(path, name)));
  const asides = listFolder(dirname(path)).filter((name) => name.startsWith(basename(path) + SUFFIX));
  for (const aside of asides.map((name) => join(dirname(path), name)).filter((name) => statOf(name)?.isDirectory())) {
    files.removeDrafts(aside);
    for (const name of neighbours) {
      const link = join(aside, name);
      // If the user deleted a moved hook, a link in its place would make the forwarder run itself for ever.
      const isForwardedTo = scripts.some((text) => text.includes(`${aside.slice(path.length)}/${name}"`));
      if (!isForwardedTo && !statOf(link)) files.put(link, { target: linkTargetFor(link) });
    }
  }
}

/** Points each symlink in a folder that leads to `from` at `to`. */
function redirectLinks(files: Transaction, folder: string, from: string, to: string): void {
  for (const link of listFolder(folder).map((name) => join(folder, name))) {
    const target = statOf(link)?.isSymbolicLink() && readFile(link)?.target;
    if (target && resolve(folder, target) === from) files.put(link, { target: relative(folder, to) });
  }
}

function forwarder({ path, address, generated }: HooksFolder, suffix: string, hook: string): string {
  const name = basename(path).replace(/["$`\\]/g, '\\$&');
  return asBytes(`#!/bin/sh
own="\${0%/*}/../${name}${suffix}/${hook}"
[ -e "$own" ] || own=${address}${suffix}/${hook} # This file may have been copied to another folder.
[ -e "$own" ] || { echo "continuation-guard: The hook $own is missing, so it was skipped." >&2; exit 0; }
${generated ? 'exec sh -e' : '[ ! -x "$own" ] || exec'} "$own" "$@"
`);
}

function originOf(aside: string): string {
  return aside.slice(0, aside.lastIndexOf(SUFFIX));
}

function linkTargetFor(link: string): string {
  return `../${basename(originOf(dirname(link)))}/${basename(link)}`;
}

function isLink(path: string): boolean {
  return !!statOf(path)?.isSymbolicLink() && readFile(path)?.target === linkTargetFor(path);
}

function holdsHook(path: string): boolean {
  return !!statOf(path) && !isLink(path);
}
