import { Argument, Command, Option } from 'commander';
import { type ExitCode, tell } from './terminal.js';
import { VERSION } from './version.js';

const TASK = new Argument('<task-id>', 'such as TASK-001');

/** Every command's name, options and help. What a command does is in its own file, loaded when it is called. */
export function program(): Command {
  const root = new Command('continuation-guard')
    .description("Validates coding agents' continuation records, and tells whether a review is still current.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (text) =>
        tell(
          `${text
            .trim()
            .replace(/^error: /, '')
            .replace('\n', ' ')} (see --help)`,
        ),
    })
    .addHelpText('after', '\nExit codes: 0 fine, 1 something was found, 2 the command could not run.');
  root.addHelpText('after', example('check'));
  addSidecarCommands(root);
  addReviewCommands(root);
  addLocalCommands(root);
  addHookCommands(root);
  return root;
}

function addSidecarCommands(root: Command): void {
  define(
    root,
    'check',
    'Validate every sidecar in the working tree, the index or a commit.',
    'check --since origin/main',
  )
    .addOption(new Option('--staged', 'check the index').conflicts('ref'))
    .option('--ref <rev>', 'check a commit')
    .option('--since <rev>', 'count as changed what differs from the merge base with this commit')
    .option('--audit', 'apply the content rules to unchanged sidecars too')
    .addOption(new Option('--format <format>', 'the output').choices(['text', 'json', 'sarif']).default('text'))
    .action(async (options) => exit((await import('./check.js')).run(options)));

  define(root, 'show', "Read one task's sidecar as wep does. Needs no Git.", 'show TASK-001 --json')
    .addArgument(TASK)
    .option('--json', 'print the whole result, with the record if it is valid')
    .action(async (taskId, options) => exit((await import('./show.js')).run(taskId, options)));

  define(root, 'digest', "Print the digests that a task's sidecar should hold.", 'digest TASK-001')
    .addArgument(TASK)
    .option('--ref <rev>', 'take the files from a commit, not the working tree')
    .option('--json', 'print JSON')
    .action(async (taskId, options) => exit((await import('./digest.js')).run(taskId, options)));
}

function addReviewCommands(root: Command): void {
  define(
    root,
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
    .action(async (reviewed, options) => exit((await import('./current.js')).run(reviewed, options)));

  const snapshot = define(root, 'snapshot', 'Freeze the working tree for a review.', 'snapshot create TASK-001');
  define(snapshot, 'create', 'Copy the working tree to a new snapshot.', 'snapshot create TASK-001 --json')
    .addArgument(TASK)
    .option('--json', 'print JSON')
    .action(async (taskId, options) => exit((await import('./snapshot.js')).create(taskId, options)));
  define(snapshot, 'prune', 'Delete all but the newest snapshots.', 'snapshot prune --keep 2')
    .option('--keep <count>', 'how many to keep', '5')
    .action(async (options) => exit((await import('./snapshot.js')).prune(options)));
}

function addLocalCommands(root: Command): void {
  const creating = 'checkpoint create cp-1 --task-id login --phase implementing';
  const path = new Option('--path <dir>', 'any folder in the project').default('.');
  const checkpoint = define(root, 'checkpoint', 'Create or resume an EmbrAIon task checkpoint.', creating);
  define(checkpoint, 'create', 'Record where a task stands.', creating)
    .argument('<id>', 'a new checkpoint ID')
    .requiredOption('--task-id <id>', 'the task')
    .requiredOption('--phase <phase>', 'planning, implementing, validating, reviewing, blocked or complete')
    .option('--decision-id <id>', 'the last decision')
    .option('--next-action-id <id>', 'the next action')
    .option('--acceptance-path <path>', "the acceptance criteria, from the project's root")
    .option('--remaining-path <path>', "the remaining work, from the project's root")
    .option('--context-id <id>', 'a context record to anchor, with the files it selected')
    .option('--run-id <id>', 'a run record to anchor, with its validation evidence')
    .addOption(path)
    .action(async (id, options) => exit((await import('./checkpoint.js')).create(id, options)));
  define(
    checkpoint,
    'resume',
    'Tell whether a checkpoint still holds. Exit 0 only if it does.',
    'checkpoint resume cp-1',
  )
    .argument('<id>', 'the checkpoint')
    .addOption(path)
    .action(async (id, options) => exit((await import('./checkpoint.js')).resume(id, options)));

  define(root, 'handoff', 'Write, read or purge claude-tdd-pro agent continuations.', 'handoff --read --session-id s2')
    .addOption(new Option('--write', 'write a record').conflicts(['read', 'purgeStale']))
    .addOption(new Option('--read', 'print a record, if its parent is active and it is recent').conflicts('purgeStale'))
    .option('--purge-stale', 'delete records that are more than 24 hours old')
    .option('--session-id <id>', "the record's name")
    .option('--parent-session-id <id>', 'the session that hands over')
    .option('--parent-cl-id <id>', 'the change that it was working on')
    .option('--current-phase <phase>', 'how far it got')
    .option('--context-summary <text>', 'at most 500 characters')
    .option('--next-action <text>', 'what the successor should do first')
    .option('--next-rationale <text>', 'why')
    .option('--completed-steps-file <file>', 'a JSON list of {step_id, completed_at, summary}')
    .option('--pending-steps-file <file>', 'a JSON list of {step_id, queued_at, prerequisite_ids}')
    .option('--last-tool-calls-file <file>', 'a JSON list, of which the last ten items are kept')
    .option('--now <time>', 'an ISO time to take as the present')
    .action(async (options) => exit((await import('./handoff.js')).run(options)));
}

function addHookCommands(root: Command): void {
  const shared = new Option('--shared', 'allow changes to a hooks folder outside the repository');
  define(
    root,
    'install',
    'Set up the Git hooks. Existing hooks keep running.',
    'install --workflow OWNER/continuation-guard@v1',
  )
    .option('--workflow <owner/repo@ref>', 'also write a workflow that uses the action from there')
    .addOption(shared)
    .action(async (options) => exit((await import('./install.js')).install(options)));
  define(root, 'uninstall', 'Remove the Git hooks, and restore what was there.', 'uninstall')
    .addOption(shared)
    .action(async (options) => exit((await import('./install.js')).uninstall(options)));

  const hook = define(root, 'hook', 'What the hook scripts and hook managers call.', 'hook pre-commit');
  define(hook, 'pre-commit', 'Judge what is being committed or merged.', 'hook pre-commit')
    .alias('pre-merge-commit')
    .action(async () => exit((await import('./hook.js')).preCommit()));
  define(
    hook,
    'pre-push',
    "Judge the refs on stdin, in the form that Git's pre-push hook gets.",
    'hook pre-push origin',
  )
    .argument('[remote]', "the remote's name")
    .argument('[url]', 'not used')
    .action(async (remote) => exit((await import('./hook.js')).prePush(remote)));
}

function define(parent: Command, name: string, description: string, usage: string): Command {
  return parent.command(name).description(description).addHelpText('after', example(usage));
}

function example(usage: string): string {
  return `\nExample:\n  continuation-guard ${usage}`;
}

async function exit(code: Promise<ExitCode>): Promise<void> {
  process.exitCode = await code;
}
