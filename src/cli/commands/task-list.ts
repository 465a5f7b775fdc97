import type { Command } from 'commander';
import { taskCommand } from '../../base/refusal.js';
import { taskTable } from '../../report/task-list.js';
import { listTasks } from '../../writer/list.js';
import { type ExitCode, exitWith } from '../command.js';
import { print, printJson } from '../terminal.js';
import { addTaskCommand, type JsonOption } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'list', 'List the tasks that have not ended.', '--all')
    .option('--all', 'also list those that have')
    .action(exitWith(run));
}

async function run({ all, json }: JsonOption & { all?: boolean }): Promise<ExitCode> {
  const result = await listTasks({ all });
  if (json) printJson(result);
  else if (result.tasks.length > 0) print(taskTable(result.tasks));
  else print([`${all ? 'There is no task' : 'No task is open'}. Run ${taskCommand('create TITLE')} to make one.`]);
  return 0;
}
