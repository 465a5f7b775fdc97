import { type Command, Option } from 'commander';
import type { CheckOptions } from '../../check/check.js';
import { meanwhile } from '../../git/meanwhile.js';
import { withRepository } from '../../git/repository.js';
import { sarif } from '../../report/sarif.js';
import { checkLines } from '../../report/text.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { print, printJson, styleFor } from '../terminal.js';
import { VERSION } from '../version.js';

export function register(program: Command): void {
  addCommand(
    program,
    'check',
    'Validate every sidecar in the working tree, the index or a commit.',
    'check --since origin/main',
  )
    .addOption(new Option('--staged', 'check the index').conflicts('ref'))
    .option('--ref <rev>', 'check a commit')
    .option('--since <rev>', 'count as changed what differs from the merge base with this commit')
    .option('--audit', 'apply the content rules to unchanged sidecars too')
    .addOption(new Option('--format <format>', 'the output').choices(['text', 'json', 'sarif']).default('text'))
    .action(exitWith(run));
}

function run(options: CheckOptions & { format: 'text' | 'json' | 'sarif' }): Promise<ExitCode> {
  const loading = meanwhile(() => import('../../check/check.js'));
  return withRepository(undefined, async (repo) => {
    const report = await (await loading).checkRepository(repo, options, options.format === 'json');
    if (options.format === 'text') print(checkLines(report, styleFor(repo.location.top)));
    else printJson(options.format === 'json' ? report : sarif(report.findings, VERSION));
    return report.ok ? 0 : 1;
  });
}
