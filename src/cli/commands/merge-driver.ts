import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { GuardError } from '../../base/guard-error.js';
import { taskCommand } from '../../base/refusal.js';
import { writeAtomic } from '../../files/atomic.js';
import { mergeSidecars } from '../../sidecar/merge-files.js';
import { roomNotices } from '../../sidecar/room.js';
import { identityOf, taskOfSidecar } from '../../tasks/paths.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { tell } from '../terminal.js';

export function register(hook: Command): void {
  addCommand(hook, 'merge-driver', 'Merge three versions of a sidecar for Git.', 'hook merge-driver %O %A %B %P')
    .argument('<base>', 'the file with the common version, which is empty if there is none')
    .argument('<ours>', 'the file with our version, which gets the result')
    .argument('<theirs>', 'the file with their version')
    .argument('<path>', "the sidecar's path in the repository")
    .action(exitWith(run));
}

/** Exit 0 is a clean merge, and exit 1 means that the result has conflict markers. Otherwise `ours` is untouched. */
async function run(base: string, ours: string, theirs: string, path: string): Promise<ExitCode> {
  const task = taskOfSidecar(path);
  if (!task) throw new GuardError(`${path} is not a task's sidecar, so it is not merged as one.`);
  const files = { base: readFileSync(base), ours: readFileSync(ours), theirs: readFileSync(theirs) };
  const merged = await mergeSidecars(files, identityOf(task));
  writeAtomic(ours, merged.bytes, { mode: 0o644 });
  if (merged.conflict === undefined) {
    for (const notice of roomNotices(merged, path)) tell(notice);
    return 0;
  }
  tell(`${path} is in conflict, because ${merged.conflict}. Run ${taskCommand('merge')} with --ours or --theirs.`);
  return 1;
}
