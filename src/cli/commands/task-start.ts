import { join } from 'node:path';
import type { Command } from 'commander';
import { messageOf } from '../../base/guard-error.js';
import { statOf } from '../../files/disk.js';
import { type Repository, withRepository } from '../../git/repository.js';
import { findHooksFolders } from '../../install/hooks-folder.js';
import { COPY } from '../../install/shell.js';
import { findObstacle } from '../../install/verify.js';
import { briefingText } from '../../report/briefing.js';
import { collectBriefing } from '../../writer/brief.js';
import { type StartOptions, startTask } from '../../writer/commands.js';
import type { ExitCode } from '../command.js';
import { print, tell } from '../terminal.js';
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
  // The run has started, so a failure to read the hooks is only told.
  const obstacle = await withRepository(undefined, findGapInHooks).catch(messageOf);
  if (obstacle) tell(`Commits and pushes in this worktree may not be checked. ${obstacle}`);
  return 0;
}

/**
 * A hook manager can leave a worktree of an installed clone without our hooks, as on a branch that is older than its
 * configuration. No hook runs there that could say so, and `start` is the first command that an agent gives.
 */
async function findGapInHooks(repo: Repository): Promise<string | undefined> {
  if (!statOf(join(repo.location.commonFolder, COPY))) return undefined;
  const [folder] = await findHooksFolders(repo);
  return findObstacle(folder);
}
