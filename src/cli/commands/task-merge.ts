import { type Command, Option } from 'commander';
import { printable } from '../../report/printable.js';
import { mergeTasks } from '../../writer/merge.js';
import { type ExitCode, exitWith } from '../command.js';
import { print, printJson, tell } from '../terminal.js';
import { addTaskCommand, type JsonOption, TELLING } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'merge', 'Resolve and stage the sidecars that are in conflict.', '')
    .addOption(
      new Option('--ours', 'settle a real conflict for HEAD, which in a rebase is the new base').conflicts('theirs'),
    )
    .option('--theirs', 'settle a real conflict for the other side')
    .action(exitWith(run));
}

async function run({ ours, theirs, json }: JsonOption & { ours?: true; theirs?: true }): Promise<ExitCode> {
  const result = await mergeTasks({ ...TELLING, favour: (ours && 'ours') ?? (theirs && 'theirs') });
  const { merged, conflicts } = result;
  if (json) printJson(result);
  else if (merged.length + conflicts.length === 0) print(['No sidecar is in conflict.']);
  else print(merged.map((path) => printable(`Merged and staged ${path}.`)));
  for (const { path, reason } of conflicts) tell(`${path}: ${reason}`);
  return conflicts.length > 0 ? 1 : 0;
}
