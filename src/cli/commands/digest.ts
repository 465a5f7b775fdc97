import type { Command } from 'commander';
import { computeDigests } from '../../digests/task-digests.js';
import { addCommand, type ExitCode, exitWith, TASK_ID } from '../command.js';
import { withProgress } from '../progress.js';
import { printFields, tell } from '../terminal.js';

export function register(program: Command): void {
  addCommand(program, 'digest', "Print a task's digests. The task commands record them for you.", 'digest TASK-001')
    .addArgument(TASK_ID)
    .option('--ref <rev>', 'take the files from a commit, not the working tree')
    .option('--json', 'print JSON')
    .action(exitWith(run));
}

async function run(taskId: string, { ref, json }: { ref?: string; json?: boolean }): Promise<ExitCode> {
  const digests = await withProgress((onProgress) => computeDigests(taskId, { ref, onProgress }));
  printFields(digests, json);
  if (digests.countsBrokenSidecar) {
    tell(
      `The sidecar of ${taskId} is not valid, so reviewContentDigest counts it, and will change once it is mended. Run continuation-guard check ${taskId}.`,
    );
  }
  return 0;
}
