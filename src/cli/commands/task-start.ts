import type { Command } from 'commander';
import { briefingText } from '../../report/briefing.js';
import { collectBriefing } from '../../writer/brief.js';
import { type StartOptions, startTask } from '../../writer/commands.js';
import type { ExitCode } from '../command.js';
import { print } from '../terminal.js';
import { addTaskCommand, ID, type JsonOption, parseCount, printWrite, refusing, TELLING } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'start', 'Open or continue a run, and print the briefing.', '1')
    .addArgument(ID)
    .option('--owner <text>', 'who does the work')
    .option('--model <text>', 'the model that does it')
    .option('--retry', 'count another attempt on a run that continues')
    .option('--limit <n>', 'raise the limit on attempts; the reviewer is told', parseCount)
    .action(refusing(run));
}

async function run(id: string, options: JsonOption & StartOptions): Promise<ExitCode> {
  printWrite(await startTask(id, { ...options, ...TELLING }), options, 'started');
  if (!options.json) print(['', briefingText(await collectBriefing(id, {}))]);
  return 0;
}
