import type { Command } from 'commander';
import { renumberTask } from '../../writer/renumber.js';
import type { ExitCode } from '../command.js';
import { addTaskCommand, type JsonOption, printWrite, refusing, TELLING } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'renumber', 'Give a task the next free number.', 'TASK-001-add-a-login-form')
    .argument('<folder>', "the name or the path of the task's folder")
    .action(refusing(run));
}

async function run(folder: string, options: JsonOption): Promise<ExitCode> {
  const result = await renumberTask(folder, TELLING);
  return printWrite(result, options, `renumbered, and now at ${result.path}`);
}
