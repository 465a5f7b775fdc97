import type { Command } from 'commander';
import { createTask } from '../../writer/create.js';
import type { ExitCode } from '../command.js';
import { addTaskCommand, type JsonOption, printWrite, refusing } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'create', 'Make a task folder with its five documents.', '"Add a login form" --check "npm test"')
    .argument('<title>', 'the goal, on one line')
    .option('--check <command>', 'a command that must pass; repeat it for more', collect)
    .action(refusing(run));
}

function collect(command: string, earlier: string[] = []): string[] {
  return [...earlier, command];
}

async function run(title: string, options: JsonOption & { check?: string[] }): Promise<ExitCode> {
  const result = await createTask(title, { checks: options.check });
  return printWrite(result, options, `created ${result.path}`);
}
