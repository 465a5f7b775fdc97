import type { Command } from 'commander';
import { finishTask } from '../../writer/finish.js';
import type { ExitCode } from '../command.js';
import { addTaskCommand, ID, type JsonOption, printWrite, refusing, TELLING } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'finish', 'Complete a run that was verified on this code.', '1')
    .addArgument(ID)
    .action(refusing(run));
}

async function run(id: string, options: JsonOption): Promise<ExitCode> {
  return printWrite(await finishTask(id, TELLING), options, 'finished');
}
