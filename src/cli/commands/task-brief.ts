import type { Command } from 'commander';
import { briefingText } from '../../report/briefing.js';
import { collectBriefing } from '../../writer/brief.js';
import { isBroken } from '../../writer/list.js';
import { type ExitCode, exitWith } from '../command.js';
import { print, printJson } from '../terminal.js';
import { addTaskCommand, ID, type JsonOption } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'brief', 'Tell a newcomer where a task stands.', '')
    .argument('[id]', `${ID.description}; by default, the unfinished tasks that this branch changed`)
    .action(exitWith(run));
}

async function run(id: string | undefined, { json }: JsonOption): Promise<ExitCode> {
  const briefing = await collectBriefing(id, {});
  if (json) printJson({ tasks: briefing.tasks.map(({ brief }) => brief) });
  else print([briefingText(briefing) || 'No task is open.']);
  return id !== undefined && briefing.tasks.some(({ row }) => isBroken(row)) ? 1 : 0;
}
