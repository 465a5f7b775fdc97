import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { withRepository } from '../../git/repository.js';
import { AGENTS } from '../../hooks/clients.js';
import { type InstallOptions, install } from '../../install/install.js';
import { verifyInstallation } from '../../install/verify.js';
import { printable } from '../../report/printable.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { print, tell } from '../terminal.js';

export function register(program: Command): void {
  const check = new Option('--check', 'change nothing, and say whether a commit and a push here would be checked');
  const agent = new Option('--agent <names...>', "also give these agents' clients the session hooks and the skill");
  addCommand(
    program,
    'install',
    'Set up the Git hooks and the merge driver. Existing hooks keep running.',
    'install --agent claude codex --workflow OWNER/continuation-guard@v1',
  )
    .addOption(agent.choices(AGENTS))
    .option('--workflow <owner/repo@ref>', 'also write a workflow that uses the action from there')
    .option('--shared', 'allow changes to a hooks folder outside the repository')
    .addOption(check.conflicts(['agent', 'workflow']))
    .action(exitWith((options: InstallOptions & { check?: boolean }) => (options.check ? verify() : setUp(options))));
}

async function setUp(options: InstallOptions): Promise<ExitCode> {
  // The running script is dist/cli/index.js, perhaps by way of npm's symlink.
  const source = resolve(realpathSync(process.argv[1] as string), '../../..');
  print((await withRepository(undefined, (repo) => install(repo, source, options))).map(printable));
  return 0;
}

async function verify(): Promise<ExitCode> {
  const problem = await withRepository(undefined, verifyInstallation);
  if (problem) tell(problem);
  else print(['Commits and pushes in this worktree are checked.']);
  return problem ? 1 : 0;
}
