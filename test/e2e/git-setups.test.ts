import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../../dist/library/index.js';
import { Git } from '../../src/git/runner.ts';
import { CLI, HOOKS, mustRun, POSIX, start } from '../support/process.ts';
import { feature, hosted, lines, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { documents, FAKE_TOKEN, sidecar, sidecarPath, task } from '../support/records.ts';
import { codes, Repo, statuses } from '../support/repo.ts';
import { spyOnGit } from '../support/spy.ts';

/** A pull request that was rebased over an edit to its file, then updated; beside it, a broken task with a CJK name. */
function scenario(options) {
  const repo = feature({
    base: { [sidecarPath('TASK-003-設計')]: '{', '.gitattributes': '* diff=odd merge=odd\n' },
    options,
  });
  repo.git('branch', 'reviewed');
  repo.commitOn('main', { 'app.txt': lines({ 15: 'base' }) });
  repo.git('rebase', '--quiet', 'main');
  repo.commit(update());
  return repo;
}

function verdicts(repo, env) {
  const run = (...args) => repo.guard(...args, { env }).json;
  const checks = [[], ['--staged'], ['--ref', 'HEAD']].map((tree) =>
    run('check', '--audit', '--format', 'json', ...tree),
  );
  const comparisons = [[], ['--head', 'HEAD']].map((head) =>
    run('current', 'reviewed', '--base', 'main', '--json', ...head),
  );
  return [
    ...checks.map((report) => [statuses(report), report.findings.map(({ path }) => path)]),
    ...comparisons.map(({ changeKind }) => changeKind),
  ];
}

const CHECKED = [['valid', 'valid', 'invalid'], [sidecarPath('TASK-003-設計')]];
const USUAL = [CHECKED, CHECKED, CHECKED, 'BASE_UPDATE', 'BASE_UPDATE'];

const configure = (settings) => (repo) => {
  for (const [key, value] of Object.entries(settings)) repo.git('config', key, value);
};

function checkOutWithCrlf(repo) {
  repo.git('config', 'core.autocrlf', 'true');
  repo.write({ '.wep': null, 'app.txt': null }).git('checkout', '--quiet', '.');
  expect(repo.read(SIDECAR)).toContain('\r\n');
}

function replaceObjects(repo) {
  repo.git('replace', repo.git('rev-parse', `HEAD:${SIDECAR}`), repo.git('rev-parse', 'HEAD:readme.txt'));
  repo.git('replace', 'reviewed', 'HEAD');
  repo.write({ '.git/info/grafts': `${repo.git('rev-parse', 'main')}\n` });
}

test.each([
  ['nothing unusual', () => {}],
  ['autocrlf', checkOutWithCrlf],
  ['colour and quoting', configure({ 'color.ui': 'always', 'core.quotePath': 'true', 'core.abbrev': '5' })],
  [
    'diff settings',
    configure({
      'diff.external': 'false',
      'diff.odd.command': 'false',
      'diff.odd.textconv': 'true',
      'diff.renames': 'copies',
      'diff.relative': 'true',
      'diff.ignoreSubmodules': 'all',
    }),
  ],
  ['merge drivers', configure({ 'merge.odd.driver': 'true', 'merge.default': 'odd', 'merge.renames': 'false' })],
  [
    'status settings',
    configure({
      'status.showUntrackedFiles': 'no',
      'status.branch': 'true',
      'status.showStash': 'true',
      'core.splitIndex': 'true',
    }),
  ],
  ['signing', configure({ 'commit.gpgSign': 'true', 'gpg.program': 'false', 'log.showSignature': 'true' })],
  ['replace refs and grafts', replaceObjects],
  ['a sparse checkout without .wep', (repo) => repo.git('sparse-checkout', 'set', '--sparse-index', 'docs')],
  ['literal pathspecs', () => ({ GIT_LITERAL_PATHSPECS: '1' })],
  ['another locale', () => ({ LC_ALL: 'de_DE.ISO-8859-1', LANGUAGE: 'de' })],
  [
    'an editor, a pager and -c options in the environment',
    () => ({
      EDITOR: 'x',
      GIT_PAGER: 'x',
      GIT_CONFIG_PARAMETERS: "'core.pager'='x'",
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'alias.x',
      GIT_CONFIG_VALUE_0: 'y',
    }),
  ],
  ...(POSIX ? [['a warning on stderr', () => spyOnGit('echo "warning: odd" >&2').env]] : []),
])('the verdicts are the same with %s, and nothing is written', (_name, setUp) => {
  const repo = scenario();
  const env = setUp(repo) || undefined;
  const before = repo.state();
  expect(verdicts(repo, env)).toEqual(USUAL);
  expect(repo.state()).toEqual(before);
});

test('the verdicts are the same with SHA-256', () => {
  expect(verdicts(scenario(['--object-format=sha256']))).toEqual(USUAL);
});

test('a global merge driver cannot hide a conflict', () => {
  const repo = feature({ base: { 'global-config': '[merge]\ndefault = union\n' } });
  const reviewed = repo.head;
  const env = { GIT_CONFIG_GLOBAL: repo.at('global-config') };
  repo.commitOn('main', { 'app.txt': lines({ 2: 'base' }) });
  expect(repo.tryGit('merge', '--no-edit', 'main', { env }).code).toBe(0);
  expect(repo.guard('current', reviewed, '--base', 'main', '--json', { env }).json.filesToReview).toEqual(['app.txt']);
});

test.runIf(POSIX)('a partial clone gives the same verdicts, downloads in batches, and keeps nothing', () => {
  const origin = scenario();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  const repo = Repo.clone(pathToFileURL(origin.path).href, '--filter=blob:none', '--sparse', '--origin=upstream');
  for (const name of ['main', 'reviewed']) repo.git('branch', name, `upstream/${name}`);
  const before = repo.state();
  expect(verdicts(repo)).toEqual(USUAL);
  expect(repo.state()).toEqual(before);

  const spy = spyOnGit();
  repo.guard('check', '--ref', 'reviewed', { env: spy.env });
  expect(spy.calls().filter((call) => call.includes('fetch'))).toHaveLength(1);
  origin.write({ '.git': null });
  expect(repo.guard('check', '--ref', 'reviewed').code).toBe(2);
});

test("in a linked worktree's hook, a command run from a subfolder sees the whole tree", () => {
  const repo = Repo.create({ [SIDECAR]: '{', 'src/a': '' });
  const linked = new Repo();
  repo.git('worktree', 'add', '--quiet', linked.path);
  const env = { GIT_DIR: linked.git('rev-parse', '--absolute-git-dir') };
  expect(codes(linked.guard('check', '--format', 'json', { cwd: linked.at('src'), env }).json)).toEqual(['syntax']);
});

test.runIf(process.platform === 'linux')('paths that are not UTF-8 stay apart', () => {
  const repo = Repo.create({ ...task(OTHER), ...documents(TASK) });
  const write = (byte, content) => {
    const folder = Buffer.concat([Buffer.from(`${repo.path}/`), Buffer.of(byte), Buffer.from(`/.wep/tasks/${TASK}`)]);
    mkdirSync(folder, { recursive: true });
    writeFileSync(Buffer.concat([folder, Buffer.from('/continuation.json')]), content);
  };
  write(0xfe, '{');
  write(0xff, sidecar(TASK)[SIDECAR]);
  const reviewed = repo.commit();
  for (const tree of [[], ['--staged'], ['--ref', 'HEAD']])
    expect(statuses(repo.check(...tree))).toEqual(['valid', 'invalid', 'valid']);
  expect(repo.guard('digest', 'TASK-002').stdout).toBe(repo.guard('digest', 'TASK-002', '--ref', 'HEAD').stdout);

  write(0xff, update()[SIDECAR]);
  expect(repo.guard('current', reviewed).code).toBe(0);
  write(0xfe, '[');
  expect(repo.guard('current', reviewed).stdout).toContain(`\\udcfe/${SIDECAR}`);
  expect(repo.stage().tryGit('-c', `core.hooksPath=${HOOKS}`, 'commit', '-m', 'x').code).toBe(1);
});

test.each([
  ['GIT_DIR', (repo) => repo.at('.git')],
  ['GIT_INDEX_FILE', (repo) => repo.at('.git/index')],
])("the library's `cwd` wins over a %s that names another repository", async (name, value) => {
  const [broken, other] = [Repo.create({ [SIDECAR]: '{' }), Repo.create(task(TASK))];
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv(name, value(other));
  expect(codes(await check({ cwd: broken.path, staged: true }))).toEqual(['syntax']);
});

test("a token in a partial clone's remote URL is not in Git's error", async () => {
  const origin = Repo.create(task(TASK));
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const repo = Repo.clone(pathToFileURL(origin.path).href, '--filter=blob:none', '--no-checkout');
  const { hub } = await hosted(origin);
  repo.git('remote', 'set-url', 'origin', `${hub.url.replace('//', `//${FAKE_TOKEN}@`)}/octo/project`);
  const { code, stderr } = await start(process.execPath, [CLI, 'check', '--ref', 'HEAD'], { cwd: repo.path });
  // Older versions of Git quote the URL here, and newer ones do not.
  expect(stderr).toContain('git fetch failed');
  expect([code, stderr.includes(FAKE_TOKEN.slice(4))]).toEqual([2, false]);
});

test.runIf(POSIX)("Git's output is streamed, and a command that prints nothing is not waited for", async () => {
  // The runner takes both over from simple-git's own listeners, so an upgrade of that library could undo them.
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const git = Git.in(Repo.create().path);
  const bytes = Buffer.from([0xff, 0x00, 0xfe]);
  const id = mustRun('git', ['hash-object', '-w', '--stdin'], { cwd: git.folder, input: bytes });
  expect((await git.run(['cat-file', 'blob', id])).output).toEqual(bytes);
  await git.run(['cat-file', '-e', id]);
  expect(timers.mock.calls.filter(([, delay]) => delay === 50)).toEqual([]);
});

test.each(['--assume-unchanged', '--skip-worktree'])('check sees what happens to a sidecar behind %s', (flag) => {
  const path = sidecarPath('TASK-001');
  const repo = Repo.create(task('TASK-001'));
  repo.git('update-index', flag, path);
  const before = repo.state('.git');
  expect(repo.check().sidecars).toMatchObject([{ status: 'valid', changed: false }]);
  expect(codes(repo.write(sidecar('TASK-001', { progress: [FAKE_TOKEN] })).check())).toEqual(['secret']);
  expect(repo.write({ [path]: null }).check().sidecars).toEqual([]);
  expect(repo.state('.git')).toEqual(before);
});
