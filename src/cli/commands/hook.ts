import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { type Finding, isError } from '../../base/finding.js';
import { plural } from '../../base/phrases.js';
import { meanwhile } from '../../git/meanwhile.js';
import { type Repository, withRepository } from '../../git/repository.js';
import { IndexTree } from '../../git/trees.js';
import type { Update } from '../../hooks/pre-push.js';
import { findingLine } from '../../report/text.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { print, styleFor, tell } from '../terminal.js';

export function register(program: Command): void {
  const hook = addCommand(program, 'hook', 'What the hook scripts and hook managers call.', 'hook pre-commit');
  addCommand(hook, 'pre-commit', 'Judge what is being committed or merged.', 'hook pre-commit')
    .alias('pre-merge-commit')
    .action(exitWith(preCommit));
  addCommand(
    hook,
    'pre-push',
    "Judge the refs on stdin, in the form that Git's pre-push hook gets.",
    'hook pre-push origin',
  )
    .argument('[remote]', "the remote's name")
    .argument('[url]', 'not used')
    .action(exitWith(prePush));
}

function preCommit(): Promise<ExitCode> {
  const loading = meanwhile(() => import('../../check/inspect.js'));
  return withRepository(undefined, async (repo) => {
    const { inspect } = await loading;
    const { findings, sidecars, changes } = await inspect(new IndexTree(repo), {
      parents: repo.pendingParents(),
      onlyChanged: true,
    });
    if (isRefused(repo, findings)) {
      tell('Commit refused. Fix the errors above, stage the files with git add, and commit again.');
      return 1;
    }
    const valid = new Set(sidecars.filter(({ status }) => status === 'valid').map(({ path }) => path));
    if (changes.length > 0 && changes.every(({ path }) => valid.has(path))) {
      tell(`Only execution metadata is staged: ${plural(changes.length, 'valid sidecar')}.`);
    }
    return 0;
  });
}

function prePush(remote: string | undefined): Promise<ExitCode> {
  const loading = meanwhile(() => import('../../hooks/pre-push.js'));
  return withRepository(undefined, async (repo) => {
    const { checkPush, parseUpdates } = await loading;
    const updates =
      (await fromPreCommitFramework(repo)) ?? parseUpdates(process.stdin.isTTY ? '' : await text(process.stdin));
    const results = await checkPush(repo, remote ?? process.env.PRE_COMMIT_REMOTE_NAME ?? 'origin', updates);
    let code: ExitCode = 0;
    for (const [ref, findings] of results) {
      if (!isRefused(repo, findings)) continue;
      tell(`Push to ${ref} refused. Fix the errors above in its commits, and push again.`);
      code = 1;
    }
    return code;
  });
}

function isRefused(repo: Repository, findings: readonly Finding[]): boolean {
  const style = styleFor(repo.location.top, process.stderr);
  print(
    findings.map((found) => findingLine(found, style)),
    process.stderr,
  );
  return findings.some(isError);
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
