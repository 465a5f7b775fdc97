import type { Command } from 'commander';
import { withRepository } from '../../git/repository.js';
import { comparisonLines } from '../../report/comparison.js';
import { compareInRepository } from '../../snapshot/current.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { withProgress } from '../progress.js';
import { print, printJson, styleFor } from '../terminal.js';

export function register(program: Command): void {
  addCommand(
    program,
    'current',
    'Tell whether a review still covers the head. Exit 0 only if it does.',
    'current 4f2a9c1 --head HEAD',
  )
    .argument('<reviewed>', 'the reviewed commit, or SNAPSHOT:<id>')
    .option('--head <rev>', 'the commit to compare (default: the working tree)')
    .option('--base <rev>', 'the branch to be merged into (default: origin/HEAD)')
    .option('--task <id>', 'a task whose sidecar counts as metadata; may be repeated', (id, ids?: string[]) => [
      ...(ids ?? []),
      id,
    ])
    .option('--json', 'print JSON')
    .action(exitWith(run));
}

interface Options {
  head?: string;
  base?: string;
  task?: string[];
  json?: boolean;
}

function run(reviewed: string, { head, base, task, json }: Options): Promise<ExitCode> {
  return withRepository(undefined, async (repo) => {
    const comparison = await withProgress((onProgress) =>
      compareInRepository(repo, { reviewed, head, base, tasks: task }, { onProgress }),
    );
    if (json) printJson(comparison);
    else print(comparisonLines(comparison, styleFor(repo.location.top)));
    return comparison.reviewBoundary === 'CURRENT' ? 0 : 1;
  });
}
