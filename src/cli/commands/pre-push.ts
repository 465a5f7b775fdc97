import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { isError } from '../../base/finding.js';
import { type Repository, withRepository } from '../../git/repository.js';
import { checkPush, parseUpdates, type Update } from '../../hooks/pre-push.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { printFindings, tell } from '../terminal.js';

export function register(hook: Command): void {
  addCommand(
    hook,
    'pre-push',
    "Check the refs on stdin, in the form that Git's pre-push hook gets.",
    'hook pre-push origin',
  )
    .argument('[remote]', 'not used')
    .argument('[url]', 'not used')
    .action(exitWith(run));
}

function run(): Promise<ExitCode> {
  return withRepository(undefined, async (repo) => {
    const updates =
      (await fromPreCommitFramework(repo)) ?? parseUpdates(process.stdin.isTTY ? '' : await text(process.stdin));
    const results = await checkPush(repo, updates);
    let code: ExitCode = 0;
    for (const [ref, findings] of results) {
      printFindings(findings, repo.location.top);
      if (!findings.some(isError)) continue;
      tell(`Push to ${ref} refused. Fix the errors above in its commits, and push again.`);
      code = 1;
    }
    return code;
  });
}

/** The pre-commit framework reads stdin itself, and passes on one ref in variables. */
async function fromPreCommitFramework(repo: Repository): Promise<Update[] | undefined> {
  const {
    PRE_COMMIT_TO_REF,
    PRE_COMMIT_FROM_REF = '',
    PRE_COMMIT_LOCAL_BRANCH,
    PRE_COMMIT_REMOTE_BRANCH,
  } = process.env;
  const local = PRE_COMMIT_TO_REF ?? PRE_COMMIT_LOCAL_BRANCH;
  if (!local) return undefined;
  return [{ ref: PRE_COMMIT_REMOTE_BRANCH ?? local, local: await repo.commit(local), remote: PRE_COMMIT_FROM_REF }];
}
