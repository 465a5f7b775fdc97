import { type Command, Option } from 'commander';
import { withRepository } from '../../git/repository.js';
import * as hooks from '../../install/install.js';
import { printable } from '../../report/printable.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { print } from '../terminal.js';

export function register(program: Command): void {
  const shared = new Option('--shared', 'allow changes to a hooks folder outside the repository');
  addCommand(
    program,
    'uninstall',
    "Remove the Git hooks, the merge driver and the agents' hooks and skill, and restore what was there.",
    'uninstall',
  )
    .addOption(shared)
    .action(exitWith(uninstall));
}

async function uninstall(options: hooks.InstallOptions): Promise<ExitCode> {
  print((await withRepository(undefined, (repo) => hooks.uninstall(repo, options))).map(printable));
  return 0;
}
