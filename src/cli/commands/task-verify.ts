import type { Command } from 'commander';
import { plural } from '../../base/phrases.js';
import { printable } from '../../report/printable.js';
import { NO_COMMANDS } from '../../tasks/task-document.js';
import { INTERRUPTS, type VerifyResult, verifyTask } from '../../writer/verify.js';
import type { ExitCode } from '../command.js';
import { print, tell } from '../terminal.js';
import { addTaskCommand, ID, type JsonOption, printWrite, refusing, TELLING } from './task-shared.js';

export function register(task: Command): void {
  addTaskCommand(task, 'verify', 'Run the commands in task.md, and record the result.', '1')
    .addArgument(ID)
    .action(refusing(run));
}

async function run(id: string, options: JsonOption): Promise<ExitCode> {
  const interruption = new AbortController();
  for (const name of INTERRUPTS) process.once(name, () => interruption.abort());
  const result = await verifyTask(id, {
    ...TELLING,
    output: options.json ? 'stderr' : 'inherit',
    onCommand: (command) => print([printable(`$ ${command}`)], process.stderr),
    signal: interruption.signal,
  });
  for (const { command, status } of result.commands) if (status === 'failed') tell(`This command failed: ${command}`);
  printWrite(result, options, outcomeOf(result));
  return result.validation === 'failed' ? 1 : 0;
}

function outcomeOf({ validation, commands }: VerifyResult): string {
  if (validation === 'not-applicable') return 'task.md says that no validation applies';
  if (validation === 'undeclared') return `nothing was run, because ${NO_COMMANDS}`;
  const passed = commands.filter(({ status }) => status === 'passed');
  return `${passed.length} of ${plural(commands.length, 'command')} passed`;
}
