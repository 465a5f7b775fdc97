import { type Command, Option } from 'commander';
import type { CheckpointOptions } from '../../embraion/create.js';
import { resumeCheckpoint } from '../../embraion/resume.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { printJson } from '../terminal.js';

export function register(program: Command): void {
  const creating = 'checkpoint create cp-1 --task-id login --phase implementing';
  const path = new Option('--path <dir>', 'any folder in the project').default('.');
  const checkpoint = addCommand(program, 'checkpoint', 'Create or resume an EmbrAIon task checkpoint.', creating);
  addCommand(checkpoint, 'create', 'Record where a task stands.', creating)
    .argument('<id>', 'a new checkpoint ID')
    .requiredOption('--task-id <id>', 'the task')
    .requiredOption('--phase <phase>', 'planning, implementing, validating, reviewing, blocked or complete')
    .option('--decision-id <id>', 'the last decision')
    .option('--next-action-id <id>', 'the next action')
    .option('--acceptance-path <path>', "the acceptance criteria, from the project's root")
    .option('--remaining-path <path>', "the remaining work, from the project's root")
    .option('--context-id <id>', 'a context record to anchor, with the files it selected')
    .option('--run-id <id>', 'a run record to anchor, with its validation evidence')
    .addOption(path)
    .action(exitWith(create));
  addCommand(
    checkpoint,
    'resume',
    'Tell whether a checkpoint still holds. Exit 0 only if it does.',
    'checkpoint resume cp-1',
  )
    .argument('<id>', 'the checkpoint')
    .addOption(path)
    .action(exitWith(resume));
}

async function create(id: string, options: CheckpointOptions & { path: string }): Promise<ExitCode> {
  // Only creating needs the YAML parser.
  const { createCheckpoint } = await import('../../embraion/create.js');
  printJson(await createCheckpoint(id, { ...options, cwd: options.path }));
  return 0;
}

async function resume(id: string, { path }: { path: string }): Promise<ExitCode> {
  const result = await resumeCheckpoint(id, { cwd: path });
  printJson(result);
  return result.status === 'valid' ? 0 : 1;
}
