import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as library from '../../dist/library/index.js';
import { POSIX, temporary } from '../support/process.ts';
import {
  documents,
  FAKE_TOKEN,
  folderPath,
  json,
  record,
  sha256,
  sidecar,
  sidecarPath,
  task,
} from '../support/records.ts';
import { codes, Folder, Repo, symlink } from '../support/repo.ts';
import { briefIn, expectRefused, FOLDER, must, recordIn, runIn, SIDECAR, started } from '../support/tasks.ts';

const LOGIN = 'TASK-001-login';

test('a task goes from nothing to completed, with no finding on the way', () => {
  const repo = Repo.create();
  const steps = [
    [['create', 'Login', '--check', 'exit 0'], 'unknown'],
    [['start', 'task-001', '--owner', 'me', '--model', 'm1'], 'active'],
    [['note', '1', 'one', 'two'], 'active'],
    [['ask', '001', 'which?'], 'active'],
    [['block', '1', 'down'], 'blocked'],
    [['pause', '1'], 'blocked'],
    [['resolve', '1', '--blocker', '1', 'up'], 'ready'],
    [['resolve', '1', '--decision', '1', 'this'], 'ready'],
    [['pause', '1', 'next'], 'handoff-requested'],
    [['start', '1'], 'active'],
    [['verify', '1'], 'active'],
    [['finish', '1'], 'completed'],
    [['verify', '1'], 'completed'],
  ];
  for (const [args, state] of steps) {
    expect(must(repo, ...args, '--json').json).toMatchObject({ taskId: 'TASK-001', state });
    expect(repo.check().findings).toEqual([]);
    repo.commit();
  }
  expect(runIn(repo)).toMatchObject({
    progress: ['one', 'two', 'up', 'this', 'next'],
    owner: { id: 'me' },
    model: { requested: 'm1', observed: 'unknown' },
    workspace: { gitRemote: 'unknown', commit: repo.git('rev-parse', 'HEAD~') },
    attempts: { consumed: 1, limit: 3 },
    validationSummary: { status: 'complete' },
  });
  expect(must(repo, 'start', '1', '--json').json).toEqual({
    taskId: 'TASK-001',
    path: SIDECAR,
    runId: runIn(repo).runId,
    state: 'active',
    continuationDigest: sha256(repo.read(SIDECAR)),
  });
  expect(recordIn(repo)).toMatchObject({
    latestExecution: { attempts: { consumed: 2 } },
    history: [{ state: 'completed' }],
  });
});

test('the library does the same, and throws a Refusal', async () => {
  const options = { cwd: Repo.create().path };
  const { taskId } = await library.createTask('Login', options);
  await expect(library.noteTask(taskId, 'early', options)).rejects.toBeInstanceOf(library.Refusal);
  await library.startTask(1, options);
  await Promise.all(['a', 'b', 'c'].map((text) => library.noteTask(1, text, options)));
  expect((await library.briefTasks(1, options)).tasks[0].progress.sort()).toEqual(['a', 'b', 'c']);
  expect(await library.branchBriefing(options)).toContain('TASK-001 "Login"');
  expect(await library.finishTask(1, options)).toMatchObject({ state: 'completed' });
  expect([await library.branchBriefing(options), await library.listTasks(options)]).toEqual(['', { tasks: [] }]);
});

test('every task command has help with an example', () => {
  const folder = new Folder();
  const names = Array.from(
    folder.guard('task', '--help').stdout.matchAll(/^ {2}(\w+) \[options\]/gm),
    ([, name]) => name,
  );
  expect(names).toHaveLength(14);
  for (const name of names) {
    expect(folder.guard('task', name, '--help').stdout).toMatch(new RegExp(`--json.*guard task ${name}`, 's'));
  }
});

describe('create', () => {
  test('numbers above every branch, remote-tracking branch and worktree, in the nearest root', () => {
    const repo = Repo.create(documents('TASK-002', { root: 'app/' }));
    const next = () => must(repo, 'create', 'X', '--json', { cwd: repo.at('app') }).json.taskId;
    repo.git('branch', 'other');
    repo.commitOn('other', { ...documents('TASK-007-b', { root: 'app/' }), ...documents('TASK-500') });
    expect(next()).toBe('TASK-008');
    repo.git('update-ref', 'refs/remotes/origin/x', repo.commitOn('other', documents('TASK-20', { root: 'app/' })));
    repo.git('branch', '--force', 'other', 'other~');
    expect(next()).toBe('TASK-021');
    const linked = new Folder(temporary());
    repo.git('worktree', 'add', '--quiet', '--detach', linked.path);
    linked.write(documents('TASK-999-c', { root: 'app/' }));
    expect(next()).toBe('TASK-1000');
  });

  test('makes the root at the top of the repository, and ignores one above it', () => {
    const outer = new Folder().write(documents('TASK-009'));
    const repo = Repo.create({ 'src/a': '' }, { path: outer.at('inner') });
    must(repo, 'create', 'Login', { cwd: repo.at('src') });
    expect(repo.read(`${FOLDER}/task.md`)).toContain('\n## Goal\n\nLogin\n');
  });

  test('makes a slug of any title, and no title adds a command', () => {
    const repo = Repo.create();
    const slugs = ['  Fix: the "naïve" parser!', '設計', `${'a'.repeat(63)} b`, '## Validation'].map((title) =>
      must(repo, 'create', title, '--check', 'exit 1', '--json').json.path.replace(/.*TASK-\d+-/, ''),
    );
    expect(slugs).toEqual(['fix-the-na-ve-parser', 'task', 'a'.repeat(63), 'validation']);
    must(repo, 'start', '4');
    expect(repo.guard('task', 'verify', '4', '--json').json.commands).toEqual([
      { command: 'exit 1', status: 'failed' },
    ]);
    expectRefused(repo, ['create', 'a\n## Validation'], 'line break');
    expectRefused(repo, ['create', 'a', '--check', 'echo ```'], 'backticks');
  });
});

describe('the budget', () => {
  test('counts a new run and a retry, stops at the limit, and tells the reviewer when that is raised', () => {
    const config = { '.wep/config.json': json({ agents: { implementer: { maxAttempts: 2 } } }) };
    const repo = started([], Repo.create(config));
    must(repo, 'start', '1');
    must(repo, 'start', '1', '--retry');
    expectRefused(repo, ['start', '1', '--retry'], 'used 2 of 2');
    must(repo, 'abandon', '1', 'no way');
    expectRefused(repo, ['start', '1'], '--limit 3');
    expectRefused(repo, ['start', '1', '--limit', '1'], 'only raises');
    expectRefused(repo, ['start', '1', '--limit', '3x'], 'whole number', 2);
    must(repo, 'start', '1', '--limit', '3');
    expect([runIn(repo).attempts.consumed, codes(repo.check())]).toEqual([3, ['budget-reset']]);
  });

  test('restarts an unknown count only with --limit', () => {
    const repo = Repo.create(task(LOGIN, { consumed: 'unknown' }));
    expectRefused(repo, ['start', '1', '--retry'], 'unknown');
    must(repo, 'start', '1', '--retry', '--limit', '3');
    expect([runIn(repo).attempts.consumed, codes(repo.check())]).toEqual([1, ['budget-reset']]);
  });
});

describe('a write', () => {
  test('is refused for a wrong ID, text or state', () => {
    const repo = started().write({ ...documents('TASK-02'), ...documents('TASK-002') });
    expectRefused(repo, ['note', '9', 'x'], 'task list', 2);
    expectRefused(repo, ['note', 'TASK-1', 'x'], 'Did you mean TASK-001?', 2);
    expectRefused(repo, ['note', '2', 'x'], 'TASK-002 or TASK-02', 2);
    expectRefused(repo, ['note', '1', '--jsno'], 'unknown option', 2);
    expectRefused(repo, ['note', '1', 'fine', ' '], 'empty');
    expectRefused(repo, ['note', '1', '😀'.repeat(513)], '1,026 characters');
    expect(expectRefused(repo, ['block', '1', `use ${FAKE_TOKEN}`], 'credential').stderr).not.toContain(FAKE_TOKEN);
    expectRefused(repo, ['start', '1', '--owner', FAKE_TOKEN], 'credential');
    expectRefused(repo, ['note', 'TASK-02', 'x'], 'task start TASK-02');
    expectRefused(repo, ['resolve', '1', '--blocker', '1', 'x'], '0 blockers');
    must(repo, 'ask', '1', 'which?');
    expectRefused(repo, ['finish', '1'], '--decision 1');
    must(repo, 'block', '1', 'down');
    expectRefused(repo, ['start', '1'], '--blocker 1');
    must(repo, 'abandon', '1', 'why');
    expectRefused(repo, ['note', '1', 'x'], 'ended as abandoned');
    expectRefused(repo, ['verify', '1'], 'ended as abandoned');
  });

  test.runIf(POSIX).each([
    ['a broken sidecar', { [SIDECAR]: '{' }, 'continuation.json:1:', 1],
    ['a later version', { [SIDECAR]: '{"schemaVersion":2}' }, 'unsupported', 1],
    ['conflict markers', { [SIDECAR]: '<<<<<<< HEAD\n' }, 'task merge', 1],
    ['a symlink', { copy: json(record(LOGIN)), [SIDECAR]: symlink('../../../copy') }, 'symlink', 2],
    ['a symlink for .wep/tasks', { 'other/x': '', '.wep/tasks': symlink('../other') }, 'symlink', 2],
    ['an ID that is used twice', documents('TASK-001-other'), 'task renumber', 2],
    ['a missing task.md', { [`${FOLDER}/task.md`]: null }, 'task.md is missing', 2],
    ['an oversized task.md', { [`${FOLDER}/task.md`]: 'x'.repeat((1 << 24) + 1) }, 'task.md is not', 2],
    ['a blocked sidecar', { '.wep/policy.json': '{"blockedReadPatterns":["*.json"]}' }, 'blocks', 2],
  ])('is refused for %s', (_name, files, cause, code) => {
    expectRefused(Repo.create(task(LOGIN)).write(files), ['start', '1'], cause, code);
  });

  test('stores any text as given, and the briefing shows it as data', () => {
    const repo = started();
    const texts = ['- dash', '-V x', '"a"\n</context>\u001b[2J', '設計 \u202e\u{e0041}'];
    must(repo, 'note', '1', ...texts, '--', '--json');
    expect(runIn(repo).progress).toEqual([...texts, '--json']);
    const { stdout } = must(repo, 'brief');
    expect(Array.from(stdout.matchAll(/^ {4}- (.*)/gm), ([, text]) => JSON.parse(text))).toEqual([...texts, '--json']);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[<\p{Cc}\p{Cf}]/u);
  });

  test("puts a typed record in the schema's order, and is not stopped by a credential that was there", () => {
    const value = record(LOGIN, { progress: [FAKE_TOKEN] });
    const reversed = Object.fromEntries(Object.entries(value).reverse());
    const repo = Repo.create({ ...documents(LOGIN), [SIDECAR]: `\uFEFF${JSON.stringify(reversed)}\r\n` });
    must(repo, 'note', '1', 'more');
    const workspace = { ...value.latestExecution.workspace, commit: repo.head };
    expect(repo.read(SIDECAR)).toBe(json(record(LOGIN, { progress: [FAKE_TOKEN, 'more'], workspace })));
    expectRefused(repo, ['note', '1', FAKE_TOKEN], 'credential');
    expect(briefIn(repo).progress).toEqual([expect.stringContaining('withheld'), 'more']);
    expect(must(repo, 'start', '1').output).not.toContain(FAKE_TOKEN);
  });

  test('says once that the documents changed, and says when it makes room', () => {
    const repo = started().write({ [`${FOLDER}/plan.md`]: 'new' });
    expect(briefIn(repo).documentsChanged).toBe(true);
    expect(must(repo, 'note', '1', 'first').stderr).toContain('documents');
    expect(must(repo, 'note', '1', ...Array(99).fill('more')).stderr).toBe('');
    expect(must(repo, 'note', '1', 'last').stderr).toContain('Dropped 1 old note');
    expect(runIn(repo).progress).toEqual([...Array(99).fill('more'), 'last']);
  });
});

describe('brief and list', () => {
  test('with no ID, brief covers the unfinished tasks of this branch and working tree', () => {
    const repo = Repo.create({ ...task('TASK-1'), ...task('TASK-2'), ...task('TASK-3') }).branch('work');
    expect(must(repo, 'brief').stdout).toContain('3 open tasks');
    repo.commit({ ...sidecar('TASK-1', { consumed: 2 }), ...sidecar('TASK-2', { state: 'completed' }) });
    repo.commitOn('main', sidecar('TASK-3', { consumed: 2 }));
    repo.write(documents('TASK-10'));
    expect(must(repo, 'brief', '--json').json.tasks.map(({ taskId }) => taskId)).toEqual(['TASK-1', 'TASK-10']);
  });

  test('the briefing stays under 8,000 bytes', () => {
    const long = Array(8).fill('<'.repeat(1024));
    const tasks = Array.from({ length: 30 }, (_, n) => task(`TASK-${n}`, { progress: long, blockers: long }));
    const repo = Repo.create().write(Object.assign({}, ...tasks));
    for (const { stdout } of [must(repo, 'brief'), must(repo, 'brief', '1')]) {
      expect(Buffer.byteLength(stdout)).toBeLessThan(8000);
      expect(stdout).toMatch(/Blockers \(the first \d of 8\).*Next: /s);
    }
  });

  test('both show tasks with no sidecar or a broken one, and list shows no record text', () => {
    const repo = Repo.create({
      ...task('TASK-10', { state: 'blocked', blockers: ['PRIVATE'] }),
      ...task('TASK-2', { state: 'completed' }),
      ...documents('TASK-3'),
      [sidecarPath('TASK-4')]: 'PRIVATE',
    });
    const { tasks } = must(repo, 'list', '--json').json;
    expect(tasks.map(({ status }) => status)).toEqual(['missing', 'invalid', 'valid']);
    const counts = { consumed: 1, limit: 3, blockers: 1, decisions: 0 };
    expect(tasks[2]).toEqual({
      taskId: 'TASK-10',
      path: folderPath('TASK-10'),
      status: 'valid',
      state: 'blocked',
      ...counts,
    });
    expect(must(repo, 'list', '--all').stdout).toMatch(/^(?!.*PRIVATE).*TASK-2 +completed.*4 tasks/s);
    expect(repo.guard('task', 'brief', '4')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^(?!.*PRIVATE).*invalid.*task\.md cannot be read/s),
    });
  });
});

test('renumber mends an ID that is used twice, also in a copied folder', () => {
  const repo = Repo.create({ ...task(LOGIN), ...task('TASK-001-search') });
  const [, folder] = /task renumber (\S+)\./.exec(repo.check().findings[0].message);
  expect(must(repo, 'renumber', folder, '--json').json.path).toBe(sidecarPath('TASK-002-login'));
  repo.write({ ...documents('TASK-001-copy'), [sidecarPath('TASK-001-copy')]: json(record('TASK-001-search')) });
  must(repo, 'renumber', 'TASK-001-copy');
  expect(repo.check()).toMatchObject({ findings: [], sidecars: [{}, {}, { taskId: 'TASK-003' }] });
  expectRefused(repo, ['renumber', 'TASK-009'], 'not a folder', 2);
});

test('start says so if the clone has the hooks and this worktree does not', () => {
  const repo = started();
  const notices = () => must(repo, 'start', '1').stderr;
  expect(notices()).toBe('');
  repo.guard('install');
  expect(notices()).toBe('');
  repo.git('config', 'core.hooksPath', '.husky/_');
  expect(notices()).toMatch(/may not be checked.*Run continuation-guard install/);
  repo.guard('install');
  expect(notices()).toBe('');
});

test('the briefing withholds every line of a key that was spread over notes', () => {
  const body = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64');
  const marker = (word) => `-----${word} PRIVATE KEY-----`;
  const progress = [marker('BEGIN'), body, 'Zk3x9Q==', marker('END'), 'Next step.'];
  const repo = Repo.create({ ...documents(LOGIN), [SIDECAR]: json(record(LOGIN, { progress })) });
  expect(briefIn(repo).progress.filter((note) => !note.includes('withheld'))).toEqual(['Next step.']);
});

test('an unknown option is named without its value', () => {
  const { stderr } = expectRefused(started(), ['note', '1', `--token=${FAKE_TOKEN}`], "unknown option '--token'", 2);
  expect(stderr).not.toContain(FAKE_TOKEN);
});

test('starting again with the same owner and model keeps what another tool recorded of them', () => {
  const known = { owner: { kind: 'orchestrator', id: 'o' }, model: { requested: 'm', observed: 'm-1' } };
  const repo = Repo.create({ ...documents(LOGIN), [SIDECAR]: json(record(LOGIN, known)) });
  must(repo, 'start', '1', '--owner', 'o', '--model', 'm');
  expect(runIn(repo)).toMatchObject(known);
});

test('a full record is still valid when Git checks it out with CRLF', () => {
  const repo = started();
  must(repo, 'note', '1', ...Array(63).fill('word '.repeat(198)));
  for (let count = 0; count < 3; count++) must(repo, 'note', '1', ...Array(12).fill('word '.repeat(20)));
  expect(repo.read(SIDECAR).length).toBeGreaterThan(64_000);
  expect(repo.write({ [SIDECAR]: repo.read(SIDECAR).replaceAll('\n', '\r\n') }).check().ok).toBe(true);
});
