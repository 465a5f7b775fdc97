import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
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
    'install',
    'Set up the Git hooks. Existing hooks keep running.',
    'install --workflow OWNER/continuation-guard@v1',
  )
    .option('--workflow <owner/repo@ref>', 'also write a workflow that uses the action from there')
    .addOption(shared)
    .action(exitWith(install));
}

async function install(options: hooks.InstallOptions): Promise<ExitCode> {
  // The running script is dist/cli/index.js, perhaps by way of npm's symlink.
  const source = resolve(realpathSync(process.argv[1] as string), '../../..');
  print((await withRepository(undefined, (repo) => hooks.install(repo, source, options))).map(printable));
  return 0;
}
