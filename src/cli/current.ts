import { withRepository } from '../git/repository.js';
import { comparisonLines } from '../report/text.js';
import { compareInRepository } from '../review/compare.js';
import { type ExitCode, print, printJson, styleFor } from './terminal.js';

interface Options {
  head?: string;
  base?: string;
  task?: string[];
  json?: boolean;
}

export function run(reviewed: string, { head, base, task, json }: Options): Promise<ExitCode> {
  return withRepository(undefined, async (repo) => {
    const comparison = await compareInRepository(repo, { reviewed, head, base, tasks: task });
    if (json) printJson(comparison);
    else print(comparisonLines(comparison, styleFor(repo.location.top)));
    return comparison.reviewBoundary === 'CURRENT' ? 0 : 1;
  });
}
