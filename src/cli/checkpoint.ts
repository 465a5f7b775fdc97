import type { CheckpointOptions } from '../local/checkpoint-create.js';
import { resumeCheckpoint } from '../local/checkpoint-resume.js';
import { type ExitCode, printJson } from './terminal.js';

export async function create(id: string, options: CheckpointOptions & { path: string }): Promise<ExitCode> {
  // Only creating needs the YAML parser.
  const { createCheckpoint } = await import('../local/checkpoint-create.js');
  printJson(await createCheckpoint(id, { ...options, cwd: options.path }));
  return 0;
}

export async function resume(id: string, { path }: { path: string }): Promise<ExitCode> {
  const result = await resumeCheckpoint(id, { cwd: path });
  printJson(result);
  return result.status === 'valid' ? 0 : 1;
}
