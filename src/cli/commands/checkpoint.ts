import { type Command, Option } from 'commander';
import type { CheckpointOptions } from '../../embraion/create.js';
import { resumeCheckpoint } from '../../embraion/resume.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { withProgress } from '../progress.js';
import { printJson } from '../terminal.js';

const SUMMARY = 'Create or resume an EmbrAIon task checkpoint.';
const NEEDS = 'The project must have .embraion/project.yaml and .embraion/knowledge.yaml, which may be empty.';

export function register(program: Command): void {
  const creating = 'checkpoint create cp-1 --task-id login --phase implementing';
  const path = new Option('--path <dir>', 'any folder in the project').default('.');
  const checkpoint = addCommand(program, 'checkpoint', `${SUMMARY} ${NEEDS}`, creating).summary(SUMMARY);
  addCommand(checkpoint, 'create', `Record where a task stands. ${NEEDS}`, creating)
    .summary('Record where a task stands.')
    .argument('<id>', 'a new checkpoint ID')
    .requiredOption('--task-id <id>', 'the task')
    .requiredOption('--phase <phase>', 'planning, implementing, validating, reviewing, blocked or complete')
    .option('--decision-id <id>', 'the last decision')
    .option('--next-action-id <id>', 'the next action')
    .option('--acceptance-path <path>', "the acceptance criteria, from the project's root")
    .option('--remaining-path <path>', "the remaining work, from the project's root")
    .option('--context-id <id>', 'a context record that the checkpoint depends on, with the files it selected')
    .option('--run-id <id>', 'a run record that the checkpoint depends on, with its validation evidence')
    .addOption(path)
    .action(exitWith(create));
  addCommand(
    checkpoint,
    'resume',
    'Tell whether a checkpoint is still true. The exit code is 0 only if it is.',
    'checkpoint resume cp-1',
  )
    .argument('<id>', 'the checkpoint')
    .addOption(path)
    .action(exitWith(resume));
}

async function create(id: string, options: CheckpointOptions & { path: string }): Promise<ExitCode> {
  // This module loads the YAML parser, which `resume` does not need.
  const { createCheckpoint } = await import('../../embraion/create.js');
  printJson(await withProgress((onProgress) => createCheckpoint(id, { ...options, onProgress, cwd: options.path })));
  return 0;
}

async function resume(id: string, { path }: { path: string }): Promise<ExitCode> {
  const result = await withProgress((onProgress) => resumeCheckpoint(id, { onProgress, cwd: path }));
  printJson(result);
  return result.status === 'valid' ? 0 : 1;
}
