import type { Command } from 'commander';
import { isError } from '../../base/finding.js';
import { plural } from '../../base/phrases.js';
import { withRepository } from '../../git/repository.js';
import { checkCommit } from '../../hooks/pre-commit.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { printFindings, tell } from '../terminal.js';

export function register(hook: Command): void {
  addCommand(hook, 'pre-commit', 'Check what is being committed or merged.', 'hook pre-commit')
    .alias('pre-merge-commit')
    .action(exitWith(run));
}

function run(): Promise<ExitCode> {
  return withRepository(undefined, async (repo) => {
    const { findings, metadataCount } = await checkCommit(repo);
    printFindings(findings, repo.location.top);
    if (findings.some(isError)) {
      tell('Commit refused. Fix the errors above, stage the files with git add, and commit again.');
      return 1;
    }
    if (metadataCount > 0) tell(`Only execution metadata is staged: ${plural(metadataCount, 'valid sidecar')}.`);
    return 0;
  });
}
