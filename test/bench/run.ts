// npm run bench [-- SIZE...]. BENCH_SEED chooses other repositories, and BENCH_ONLY some of the rows.
import { truncateSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CLI, PROJECT } from '../support/process.ts';
import { sidecarPath } from '../support/records.ts';
import { Repo } from '../support/repo.ts';
import { action } from './action.ts';
import { agentHooks } from './agents.ts';
import { corpus, folderName, SIZES } from './corpus.ts';
import { command, ONLY, row } from './measure.ts';
import { ALL_SIDECARS, ajv, copyAll, emptyNode, sha256sum, sourcemeta } from './peers.ts';
import { tasks } from './tasks.ts';

const SEED = Number(process.env.BENCH_SEED ?? 2027);
const SLOW_RUNS = 3;

/** Git distrusts files that are as new as its index, which a repository in use does not have. */
async function settle(repo) {
  await setTimeout(1100);
  repo.git('update-index', '--refresh');
}

async function create(size) {
  const files = corpus(SIZES[size], SEED);
  const repo = Repo.create().write({ ...files, '.embraion/project.yaml': '', '.embraion/knowledge.yaml': '' });
  repo.commit({ '.gitignore': '.claude-tdd-pro\n.embraion/state\n' });
  repo.commit({ 'notes.txt': 'second commit\n' });
  repo.git('gc', '--quiet');
  await settle(repo);
  const paths = Array.from({ length: SIZES[size].sidecars }, (_, index) => sidecarPath(folderName(index + 1)));
  const edited = (some, edit) => Object.fromEntries(some.map((path) => [path, edit(files[path])]));
  const ours = (args, expected = '', code = 0) =>
    command(
      repo.path,
      [process.execPath, CLI, ...args.split(' ')],
      (result) => result.code === code && result.output.includes(expected),
    );
  return { size, repo, paths, edited, ours, allValid: `${paths.length.toLocaleString('en')} sidecars valid.` };
}

const advance = (text, digit = '1') => text.replace('"gitCommit": null', `"gitCommit": "${digit.repeat(40)}"`);

async function checks({ size, repo, paths, ours, allValid }) {
  const peers = { 'ajv-cli': ajv(repo.path, ALL_SIDECARS, paths.length), Sourcemeta: sourcemeta(repo.path, paths) };
  await row(size, '`check`', ours('check', allValid), peers);
  await row(size, '`check --ref HEAD`', ours('check --ref HEAD', allValid), peers);
  await row(size, '`check TASK-ID`', ours('check TASK-007', '1 of 1 sidecar valid'), {
    'ajv-cli': ajv(repo.path, paths[6], 1),
  });
  await row(size, '`check --staged --format json`', ours('check --staged --format json', '"ok": true'), {}, SLOW_RUNS);
  await row(size, '`check --audit`', ours('check --audit', allValid), {}, SLOW_RUNS);
  const program = `import('${join(PROJECT, 'dist/library/index.js')}').then(async ({ check }) => console.log((await check()).sidecars.length))`;
  const library = command(
    repo.path,
    [process.execPath, '-e', program],
    ({ output }) => Number(output) === paths.length,
  );
  await row(size, 'library `check()`', library, { 'ajv-cli': peers['ajv-cli'] });
}

async function hooks({ size, repo, paths, edited }) {
  repo.guard('install');
  const hook = (expected) =>
    command(
      repo.path,
      [repo.at('.git/hooks/pre-commit')],
      ({ code, output }) => code === 0 && output.includes(expected),
    );
  repo.stage({ 'notes.txt': 'staged\n' });
  await row(size, 'hook, nothing of ours staged', hook(''), { '`node -e 0`': emptyNode(repo.path) }, 31);
  repo.git('reset', '--quiet', '--hard');
  repo.stage(edited([paths[7]], advance));
  await row(size, 'hook, one sidecar staged', hook('1 valid sidecar'), { 'ajv-cli': ajv(repo.path, paths[7], 1) });
  const [before, after] = [repo.head, repo.commit()];
  const push = ['sh', '-c', `echo "HEAD ${after} refs/heads/main ${before}" | .git/hooks/pre-push origin url`];
  await row(
    size,
    'pre-push, one sidecar',
    command(repo.path, push, ({ code }) => code === 0),
    { 'ajv-cli': ajv(repo.path, paths[7], 1) },
  );
  repo.guard('uninstall');
}

async function current({ size, repo, paths, edited, ours }) {
  const reviewed = repo.branch('reviewed').commit({ ...edited([paths[4]], advance), 'notes.txt': 'reviewed\n' });
  repo.commit(edited([paths[4]], (text) => text));
  await settle(repo);
  await row(size, '`current`, working tree', ours(`current ${reviewed} --base main`, 'METADATA_ONLY'), {}, SLOW_RUNS);
  repo.commitOn('main', { 'base.txt': 'newer\n' });
  repo.git('rebase', '--quiet', 'main');
  await row(
    size,
    '`current`, after a rebase',
    ours(`current ${reviewed} --head HEAD --base main`, 'BASE_UPDATE', 1),
    {},
    SLOW_RUNS,
  );
}

async function records({ size, repo, ours }) {
  const hashing = { sha256sum: sha256sum(repo.path) };
  const node = { '`node -e 0`': emptyNode(repo.path) };
  await row(size, '`show`', ours('show TASK-007', 'valid'), node);
  await row(size, '`digest`', ours('digest TASK-007', 'reviewContentDigest'), hashing, 5);
  await row(size, '`digest --ref HEAD`', ours('digest TASK-007 --ref HEAD', 'reviewContentDigest'), hashing, SLOW_RUNS);
  if (ONLY.test('snapshot')) {
    await row(
      size,
      '`snapshot create`',
      ours('snapshot create TASK-007', 'SNAPSHOT:'),
      { '`cp -a`': copyAll(repo) },
      size === 'large' ? 1 : 5,
    );
    const { snapshotId } = repo.guard('snapshot', 'create', 'TASK-007', '--json').json;
    await row(size, '`current` of a snapshot', ours(`current ${snapshotId}`, 'NO_CHANGE'), {}, SLOW_RUNS);
    repo.guard('snapshot', 'prune', '--keep', '0');
  }

  let count = 0;
  const checkpoint = (prefix) => ours(`checkpoint create cp${count++} --task-id t --phase planning`)(prefix);
  (await checkpoint([]))();
  await row(size, '`checkpoint create`', checkpoint, hashing, SLOW_RUNS);
  await row(size, '`checkpoint resume`', ours('checkpoint resume cp0', '"valid"'), hashing, 5);
  if (size !== 'small') return;

  repo.write({ '.claude-tdd-pro/workflow-state.json': '{}' });
  const write = ours(
    'handoff --write --session-id s --parent-session-id single --parent-cl-id c --current-phase p --context-summary s --next-action a',
  );
  (await write([]))();
  await row(size, '`handoff --write`', write, node);
  await row(size, '`handoff --read`', ours('handoff --read --session-id s', 'resume'), node, 31);
  truncateSync(repo.write({ huge: '' }).at('huge'), 2 ** 30);
  await row(size, '`digest`, one file of 1 GB', ours('digest TASK-007', 'reviewContentDigest'), {}, 1);
  repo.write({ huge: null });
}

async function worstCases({ size, repo, paths, edited, ours, allValid }) {
  const half = paths.slice(0, paths.length / 2);
  const reviewed = repo.head;
  await settle(repo.stage(edited(half, (text) => advance(text, '2'))));
  await row(size, 'hook, half of the sidecars staged', ours('hook pre-commit', 'valid sidecars'), {}, SLOW_RUNS);
  repo.commit();
  await row(size, '`check --ref HEAD`, half changed', ours('check --ref HEAD', allValid), {}, SLOW_RUNS);
  await row(size, '`current`, half changed', ours(`current ${reviewed} --head HEAD`, 'METADATA_ONLY'), {}, SLOW_RUNS);
  repo.commit(edited(paths, (text) => text.replace('"blockers"', '"blocker"')));
  repo.commit();
  await settle(repo);
  await row(
    size,
    '`check`, all invalid',
    ours('check', `${paths.length.toLocaleString('en')} errors`, 1),
    {},
    SLOW_RUNS,
  );
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, seed ${SEED}\n`);
console.log('| Ours | Size | Median | Peak memory | Times as fast as |\n|---|---|---|---|---|');
for (const size of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SIZES)) {
  const subject = await create(size);
  for (const part of [checks, agentHooks, hooks, action, current, records, worstCases]) await part(subject);
  subject.repo.write({ '.': null });
  if (size !== 'large') await tasks(size, SEED);
}
