import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { HOOKS, POSIX } from '../support/process.ts';
import { feature, lines, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { documents, sidecar, sidecarPath, task } from '../support/records.ts';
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
