import { type Command, Option } from 'commander';
import { type CheckOptions, checkRepository } from '../../check/check.js';
import { FAIL_ON, type FailOn, fails, reportOf } from '../../check/result.js';
import { withRepository } from '../../git/repository.js';
import { sarif } from '../../report/sarif.js';
import { checkLines } from '../../report/text.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { withProgress } from '../progress.js';
import { print, printJson, styleFor } from '../terminal.js';
import { VERSION } from '../version.js';

interface Options extends CheckOptions {
  format: 'text' | 'json' | 'sarif';
  failOn: FailOn;
}

export function register(program: Command): void {
  addCommand(
    program,
    'check',
    'Validate the sidecars in the working tree, the index or a commit.',
    'check --since HEAD',
  )
    .argument('[task-id-or-path...]', 'check only these tasks, or the sidecars at or under these paths')
    .addOption(new Option('--staged', 'check the index').conflicts('ref'))
    .option('--ref <rev>', 'check a commit')
    .option('--since <rev>', 'count as changed what differs from the merge base with this commit')
    .option('--audit', 'apply the content rules to unchanged sidecars too')
    .addOption(new Option('--fail-on <errors>', 'which errors give exit code 1').choices(FAIL_ON).default('any'))
    .addOption(new Option('--format <format>', 'the output').choices(['text', 'json', 'sarif']).default('text'))
    .action(exitWith(run));
}

function run(only: string[], { format, failOn, ...options }: Options): Promise<ExitCode> {
  return withRepository(undefined, async (repo) => {
    const result = await withProgress((onProgress) =>
      checkRepository(repo, { ...options, only, onProgress, isFullReport: format === 'json' }),
    );
    if (format === 'text') print(checkLines(result, failOn, styleFor(repo.location.top)));
    else printJson(format === 'json' ? reportOf(result) : sarif(result.findings, VERSION));
    return fails(result, failOn) ? 1 : 0;
  });
}
