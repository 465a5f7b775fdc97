import { digestOf, finish, newHash } from '../files/hash.js';
import { encodePath } from '../files/path-bytes.js';
import type { ListedEntry } from '../git/listing.js';
import { isTaskFile } from '../tasks/paths.js';

// Sidecars store both of these digests, so their definitions in docs/tasks.md must never change.

const ENTRIES_PER_UPDATE = 1000;

/** Computes the digest of a whole tree, given in Git's order, without the sidecar and documents of any task. */
export function codeDigest(entries: readonly ListedEntry[]): string {
  const code = entries.filter(({ path }) => isCode(path));
  const running = newHash();
  for (let start = 0; start < code.length; start += ENTRIES_PER_UPDATE) {
    const some = code.slice(start, start + ENTRIES_PER_UPDATE);
    running.update(encodePath(some.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join('')));
  }
  return finish(running);
}

/** Whether the code digest covers a path. */
export function isCode(path: string): boolean {
  return !isTaskFile(path);
}

/** Computes the digest of a task's required commands. It also marks a validation summary as ours. */
export function contractDigest(commands: readonly string[]): string {
  return digestOf('continuation-guard/1\0', ...commands.map((command) => `${command}\0`));
}
