import { computeDigests } from '../review/digest.js';
import { type ExitCode, printFields } from './terminal.js';

export async function run(taskId: string, { ref, json }: { ref?: string; json?: boolean }): Promise<ExitCode> {
  printFields(await computeDigests(taskId, { ref }), json);
  return 0;
}
