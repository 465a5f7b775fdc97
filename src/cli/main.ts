#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { GuardError, messageOf } from '../base/guard-error.js';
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

/** This must agree with `engines` in package.json. */
const OLDEST_NODE = [20, 12] as const;

async function main(): Promise<void> {
  requireSupportedNode();
  const program = new Command('continuation-guard')
    .description("Validates coding agents' continuation records, and tells whether a review is still current.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: tellUsageError })
    .addHelpText('after', '\nExit codes: 0 fine, 1 something was found or refused, 2 the command could not run.');
  withExample(program, 'check');

  const args = process.argv.slice(2);
  if (args[0] !== '--version') await registerNamed(program, COMMANDS, args);
  await program.parseAsync();
}

function requireSupportedNode(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if ((major - OLDEST_NODE[0] || minor - OLDEST_NODE[1]) >= 0) return;
  throw new GuardError(
    `${process.execPath} is Node ${major}.${minor}, which is too old. Use Node ${OLDEST_NODE.join('.')} or later.`,
  );
}

function tellUsageError(text: string): void {
  // The value of an option that we do not know could be a credential.
  const cause = text
    .trim()
    .replace(/^error: /, '')
    .replace(/^(unknown option '[^=]*)=.*'/s, "$1'");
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
