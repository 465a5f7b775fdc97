import type { Command } from 'commander';
import { printable } from '../../report/printable.js';
import { readContinuation } from '../../tasks/show.js';
import { addCommand, type ExitCode, exitWith, TASK_ID } from '../command.js';
import { print, printJson } from '../terminal.js';

export function register(program: Command): void {
  addCommand(program, 'show', "Read one task's sidecar as wep does. Needs no Git.", 'show TASK-001 --json')
    .addArgument(TASK_ID)
    .option('--json', 'print the whole result, with the record if it is valid')
    .action(exitWith(run));
}

async function run(taskId: string, { json }: { json?: boolean }): Promise<ExitCode> {
  const result = await readContinuation(taskId);
  const { status, executionState, path, reasons } = result;
  if (json) printJson(result);
  else {
    const lines = [
      `Status: ${status}`,
      `Execution state: ${executionState}`,
      ...reasons.map((reason) => `${path}:${reason}`),
    ];
    print(lines.map(printable));
  }
  return status === 'valid' || status === 'missing' ? 0 : 1;
}
