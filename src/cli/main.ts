#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { messageOf } from '../base/guard-error.js';
import { type CommandTable, registerNamed, withExample } from './command.js';
import { tell } from './terminal.js';
import { VERSION } from './version.js';

const COMMANDS: CommandTable = {
  task: () => import('./commands/task.js'),
  check: () => import('./commands/check.js'),
  show: () => import('./commands/show.js'),
  digest: () => import('./commands/digest.js'),
  current: () => import('./commands/current.js'),
  snapshot: () => import('./commands/snapshot.js'),
  checkpoint: () => import('./commands/checkpoint.js'),
  handoff: () => import('./commands/handoff.js'),
  install: () => import('./commands/install.js'),
  uninstall: () => import('./commands/uninstall.js'),
  hook: () => import('./commands/hook.js'),
};

async function main(): Promise<void> {
  const program = new Command('continuation-guard')
    .description("Validates coding agents' continuation records, and tells whether a review is still current.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: tellUsageError })
    .addHelpText('after', '\nExit codes: 0 fine, 1 something was found or refused, 2 the command could not run.');
  withExample(program, 'check');

  await registerNamed(program, COMMANDS, process.argv.slice(2));
  await program.parseAsync();
}

function tellUsageError(text: string): void {
  const cause = text.trim().replace(/^error: /, '');
  tell(`${cause.replace('\n', ' ')} (see --help)`);
}

// A reader such as `head` may stop early. The exit code still says what was found.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`The output could not be written: ${error.message}`);
  process.exit(2);
});

// Only a command that ran to its end may say that all is fine.
process.exitCode = 2;
main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) tell(messageOf(error));
  else if (error.exitCode === 0) process.exitCode = 0;
});
