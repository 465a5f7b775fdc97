import { printable } from '../report/printable.js';
import { readContinuation } from '../show.js';
import { type ExitCode, print, printJson } from './terminal.js';

export async function run(taskId: string, { json }: { json?: boolean }): Promise<ExitCode> {
  const result = await readContinuation(taskId);
  const { status, executionState, path, reasons } = result;
  if (json) printJson(result);
  else {
    const lines = [
      `Status: ${status}`,
      `Execution state: ${executionState}`,
      ...reasons.map((reason) => `${path}:${reason}`),
    ];
    print(lines.map(printable));
  }
  return status === 'valid' || status === 'missing' ? 0 : 1;
}
