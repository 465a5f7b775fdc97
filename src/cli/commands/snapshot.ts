import type { Command } from 'commander';
import { plural } from '../../base/phrases.js';
import { createSnapshot } from '../../snapshot/create.js';
import { pruneSnapshots } from '../../snapshot/prune.js';
import { addCommand, type ExitCode, exitWith, TASK_ID } from '../command.js';
import { withProgress } from '../progress.js';
import { print, printFields } from '../terminal.js';

export function register(program: Command): void {
  const snapshot = addCommand(
    program,
    'snapshot',
    'Keep a copy of the working tree for a review.',
    'snapshot create TASK-001',
  );
  addCommand(snapshot, 'create', 'Copy the working tree to a new snapshot.', 'snapshot create TASK-001 --json')
    .addArgument(TASK_ID)
    .option('--json', 'print JSON')
    .action(exitWith(create));
  addCommand(snapshot, 'prune', 'Delete all but the newest snapshots.', 'snapshot prune --keep 2')
    .option('--keep <count>', 'how many to keep', '5')
    .action(exitWith(prune));
}

async function create(taskId: string, { json }: { json?: boolean }): Promise<ExitCode> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => interrupt.abort(new Error('it was interrupted.')));
  const snapshot = await withProgress((onProgress) => createSnapshot(taskId, { signal: interrupt.signal, onProgress }));
  printFields(snapshot, json);
  return 0;
}

async function prune({ keep }: { keep: string }): Promise<ExitCode> {
  const deleted = await pruneSnapshots({ keep: /^\d+$/.test(keep) ? Number(keep) : Number.NaN });
  print([...deleted, `Deleted ${plural(deleted.length, 'snapshot')}.`]);
  return 0;
}
