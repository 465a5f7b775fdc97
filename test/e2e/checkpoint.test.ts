import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createCheckpoint, resumeCheckpoint } from '../../dist/library/index.js';
import { CLI, POSIX, start } from '../support/process.ts';
import { json, sha256 } from '../support/records.ts';
import { executable, Folder, Repo, symlink } from '../support/repo.ts';

const [PROJECT, KNOWLEDGE, STATE] = ['.embraion/project.yaml', '.embraion/knowledge.yaml', '.embraion/state'];
const FILE = `${STATE}/checkpoints/cp.json`;
const RUN = `${STATE}/runs/r1.json`;
const CREATE = ['checkpoint', 'create', 'cp', '--task-id', 't1', '--phase', 'implementing'];
const LINKS = ['--acceptance-path', 'accept.md', '--remaining-path', 'left.md', '--context-id', 'c1', '--run-id', 'r1'];

const FILES = {
  [PROJECT]: 'framework:\n  version: 1.10\n',
  [KNOWLEDGE]: 'slots:\n  style: { path: style.md }\n  unset: null\nplan: plan.md\n2: accept.md\n',
  '.embraion/.gitignore': 'state/\n',
  ...Object.fromEntries(['plan', 'style', 'accept', 'left', 'picked'].map((name) => [`${name}.md`, name])),
  [`${STATE}/context/c1.json`]: json({
    'context-id': 'c1',
    selected: [{ path: 'picked.md', sha256: sha256('picked').slice(7) }],
  }),
  [RUN]: json({ 'run-id': 'r1', validation: [{ 'evidence-id': 'e1' }] }),
  [`${STATE}/validation/e1.json`]: json({ 'evidence-id': 'e1', status: 'failed' }),
};

const project = (files) => Repo.create({ ...FILES, ...files });
const resume = (folder) => folder.guard('checkpoint', 'resume', 'cp');
const edit = (folder, change) => folder.write({ [FILE]: json(change(JSON.parse(folder.read(FILE)))) });

function created(files) {
  const repo = project(files);
  expect(repo.guard(...CREATE, ...LINKS).stderr).toBe('');
  return repo;
}

test.runIf(POSIX)("the Git snapshot matches EmbrAIon's three vectors", () => {
  const repo = Repo.create().stage({ 'a.txt': { content: 'a\n', mode: 0o644 } });
  const date = '2026-01-01T00:00:00Z';
  repo.tryGit('commit', '--message=init', { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
  repo.write({ '.git/info/exclude': '.embraion\n', [PROJECT]: '', [KNOWLEDGE]: '' });
  const snapshot = (files) => repo.write({ ...files, [FILE]: null }).guard(...CREATE).json['git-snapshot'];
  expect([
    snapshot({}),
    snapshot({ 'B.sh': executable('b\n'), link: symlink('a.txt') }),
    snapshot({ 'a.txt': null }),
  ]).toEqual([
    'sha256:4b011e117baf9657037aeddddea911c9f6980ef1579c004a2856a8f2d9d4dcea',
    'sha256:5c1cea6d43c80a996ee3bc6a673124800fa0652bc865459137f429892102d879',
    'sha256:a5d22a474954d14826251782b0e133d7c0142ad81ac16edbf0d7f837f67f5e72',
  ]);
});

describe('create', () => {
  test("writes EmbrAIon's 14 keys and its anchors, in order, for the owner alone", () => {
    const repo = project();
    const { stdout, json: record } = new Folder().guard(
      ...CREATE,
      ...LINKS,
      '--decision-id',
      'd1',
      '--path',
      repo.at('.embraion'),
    );
    expect(repo.read(FILE)).toBe(stdout);
    const anchored = [
      PROJECT,
      KNOWLEDGE,
      'plan.md',
      'accept.md',
      'style.md',
      'left.md',
      `${STATE}/context/c1.json`,
      RUN,
      `${STATE}/validation/e1.json`,
      'picked.md',
    ];
    expect(Object.entries(record.anchors)).toEqual(anchored.map((path) => [path, sha256(FILES[path])]));
    expect(Object.entries(record)).toEqual([
      ['schema-version', 1],
      ['checkpoint-id', 'cp'],
      ['task-id', 't1'],
      ['phase', 'implementing'],
      ['decision-id', 'd1'],
      ['next-action-id', null],
      ['acceptance-path', 'accept.md'],
      ['remaining-path', 'left.md'],
      ['context-id', 'c1'],
      ['run-id', 'r1'],
      ['framework-pin', '1.10'],
      ['git-snapshot', expect.stringMatching(/^sha256:[0-9a-f]{64}$/)],
      ['anchors', record.anchors],
      ['created-utc', expect.stringMatching(/^[\d-]{10}T[\d:]{8}(\.\d{6})?\+00:00$/)],
    ]);
    if (POSIX) expect(statSync(repo.at(FILE)).mode & 0o777).toBe(0o600);
  });

  test('reads YAML as Windows saves it', () => {
    const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const [plain, saved] = [{}, { [PROJECT]: windows(FILES[PROJECT]), [KNOWLEDGE]: windows(FILES[KNOWLEDGE]) }].map(
      (files) => project(files).guard(...CREATE).json,
    );
    expect([saved['framework-pin'], Object.keys(saved.anchors)]).toEqual([
      plain['framework-pin'],
      Object.keys(plain.anchors),
    ]);
  });

  test('allows a no-break space in prose and in a comment', () => {
    const text = 'about: 10\u00a0kg\nframework:\n  version: 1.2 #\u00a0pinned\n';
    expect(project({ [PROJECT]: text }).guard(...CREATE).json['framework-pin']).toBe('1.2');
  });

  test('has an example in its help that works with the files that the help names', () => {
    const folder = new Folder();
    const help = folder.guard('checkpoint', 'create', '--help').stdout;
    const example = /Example:\s+continuation-guard (.*)/.exec(help)[1].split(' ');
    expect(folder.guard(...example)).toMatchObject({ code: 2, stderr: expect.stringContaining('create the file') });
    folder.write(Object.fromEntries(help.match(/\.embraion\/\w+\.yaml/g).map((path) => [path, ''])));
    expect(folder.guard(...example).code).toBe(0);
  });

  test('ignores its folder if nothing does, so that it is not stale at once', () => {
    const repo = project({ '.embraion/.gitignore': null, [STATE]: null });
    repo.guard(...CREATE);
    expect([repo.git('status', '--short'), resume(repo).code]).toEqual(['', 0]);
  });

  test('of 20 at once with one ID, exactly one succeeds', async () => {
    const repo = project({ '.embraion/.gitignore': null, [STATE]: null });
    const results = await Promise.all(
      Array.from({ length: 20 }, () => start(process.execPath, [CLI, ...CREATE], { cwd: repo.path })),
    );
    expect(results.filter(({ code }) => code === 0).map(({ stdout }) => stdout)).toEqual([repo.read(FILE)]);
    expect(results.filter(({ code, stderr }) => code === 2 && stderr.includes('already exists'))).toHaveLength(19);
    expect(resume(repo).code).toBe(0);
  });

  const path = (value) => ['--acceptance-path', value];
  const MIB = 1 << 20;

  test.each([
    ...['../x', '/etc/hosts', './accept.md', 'a//b', 'a/', 'a\\b', 'C:x', '.git/HEAD', RUN].map((value) => [
      value,
      {},
      path(value),
      'is refused',
    ]),
    ['a missing file', {}, path('nothing.md'), 'nothing.md is missing'],
    ['a folder', {}, path('.embraion'), 'not a regular file'],
    ['a reused ID', { [FILE]: '' }, [], 'already exists'],
    ['an empty ID', {}, ['--run-id', ''], 'run ID'],
    ['an ID with a dot', {}, ['--task-id', 'a.b'], 'task ID'],
    ['an unknown phase', {}, ['--phase', 'done'], '"planning"'],
    ['no project file', { [PROJECT]: null }, [], 'project.yaml is missing'],
    [
      'a no-break space after version:',
      { [PROJECT]: 'framework:\n  version:\u00a01.2\n' },
      [],
      'yaml:2:11: There is an invisible',
    ],
    [
      'one before the version',
      { [PROJECT]: 'framework:\n  version: \u00a01.2\n' },
      [],
      'yaml:2:12: There is an invisible',
    ],
    ['one as indentation', { [PROJECT]: 'framework:\n\u00a0 version: 1.2\n' }, [], 'yaml:2:1: There is an invisible'],
    ['one in the knowledge file', { [KNOWLEDGE]: 'plan:\u00a0plan.md\n' }, [], 'yaml:1:6: There is an invisible'],
    ['a list for a project', { [PROJECT]: '- a' }, [], 'YAML mapping'],
    ['broken YAML', { [KNOWLEDGE]: 'a: [PRIVATE\nb: }' }, [], 'knowledge.yaml:2:1'],
    ['YAML as UTF-16', { [KNOWLEDGE]: Buffer.from('\uFEFFa: b', 'utf16le') }, [], 'UTF-16'],
    ['a null knowledge entry', { [KNOWLEDGE]: 'plan:\n' }, [], '"plan" must be a path'],
    ['knowledge in the state folder', { [KNOWLEDGE]: `a: ${RUN}` }, [], 'is refused'],
    ['an oversized project file', { [PROJECT]: ' '.repeat(MIB + 1) }, [], 'over the limit'],
    ['a changed selection', { 'picked.md': 'other' }, LINKS, 'picked.md has changed'],
    ["another run's record", { [RUN]: '{"run-id":"r2"}' }, LINKS, 'run-id must be "r1"'],
    [
      'a bad evidence ID',
      { [RUN]: '{"run-id":"r1","validation":[{"evidence-id":"../x"}]}' },
      LINKS,
      'validation[0].evidence-id',
    ],
    ['missing evidence', { [`${STATE}/validation`]: null }, LINKS, 'e1.json is missing'],
    ['a corrupt run', { [RUN]: '{"PRIVATE' }, LINKS, 'r1.json:1:2'],
    ...(POSIX
      ? [
          ['a symlink', { link: symlink('accept.md') }, path('link'), 'symlink'],
          ['a symlinked folder', { docs: symlink('.') }, path('docs/accept.md'), 'symlink'],
          ['a symlinked store', { [`${STATE}/checkpoints`]: symlink('..') }, [], 'symlink'],
        ]
      : []),
  ])('refuses %s, and writes nothing', (_name, files, args, cause) => {
    const repo = Repo.create()
      .write(FILES)
      .write({ '.embraion/.gitignore': null, ...files });
    const before = repo.state();
    const result = repo.guard(...CREATE, ...args);
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(result.stderr).not.toContain('PRIVATE');
    expect(repo.state()).toEqual(before);
  });
});

describe('resume', () => {
  test('gives its keys in order, changes nothing, and is the same in the library', async () => {
    const repo = project();
    await createCheckpoint('cp', { cwd: repo.path, taskId: 't1', phase: 'blocked' });
    const before = repo.state();
    const { code, json: result } = resume(repo);
    expect([code, result.status, result['evidence-paths']]).toEqual([
      0,
      'valid',
      [KNOWLEDGE, PROJECT, 'accept.md', 'plan.md', 'style.md'],
    ]);
    expect(Object.keys(result).join(' ')).toBe(
      'checkpoint-id task-id phase decision-id next-action-id acceptance-path remaining-path context-id run-id status reasons missing-anchors changed-anchors evidence-paths',
    );
    expect(await resumeCheckpoint('cp', { cwd: repo.path })).toStrictEqual(result);
    expect(repo.state()).toEqual(before);
  });

  test('of no checkpoint', () => {
    expect(resume(project())).toMatchObject({
      code: 1,
      stdout: json({ 'checkpoint-id': 'cp', status: 'missing', reasons: ['checkpoint-missing'] }),
    });
  });

  const rerun = (fields) => (repo) => {
    const text = json({ 'run-id': 'r1', ...fields(JSON.parse(repo.read(FILE))) });
    edit(repo.write({ [RUN]: text }), (record) => ({ ...record, anchors: { ...record.anchors, [RUN]: sha256(text) } }));
  };
  const CHANGED = 'stale git-snapshot-changed';
  const UNAVAILABLE = 'stale git-snapshot-unavailable';

  test.each([
    [
      'a deleted anchor',
      (repo) => repo.write({ 'plan.md': null, 'left.md': 'x' }),
      'missing anchor-missing anchor-changed git-snapshot-changed',
    ],
    ['an edited anchor that Git ignores', (repo) => repo.write({ [RUN]: '{' }), 'stale anchor-changed'],
    ['an untracked file', (repo) => repo.write({ new: '' }), CHANGED],
    ['staging alone', (repo) => repo.git('rm', '--quiet', '--cached', 'plan.md'), CHANGED],
    ['a commit', (repo) => repo.commit(), CHANGED],
    [
      'a new branch, time or empty folder',
      (repo) => repo.branch('other').write({ 'empty/x': '' }).write({ 'empty/x': null }),
      'valid',
    ],
    ['a nested repository', (repo) => Repo.create({ a: '' }, { path: repo.at('nested') }), UNAVAILABLE],
    ['a stored null', (repo) => edit(repo, (record) => ({ ...record, 'git-snapshot': null })), UNAVAILABLE],
    ["another run's record", rerun(() => ({ 'run-id': 'r2' })), 'stale run-id-mismatch'],
    [
      'a passed review of another state',
      rerun(() => ({ review: 'passed', 'review-snapshot': null })),
      'stale run-review-snapshot-stale',
    ],
    [
      'a passed review of this state',
      rerun((record) => ({ review: 'passed', 'review-snapshot': record['git-snapshot'] })),
      'valid',
    ],
    [
      'a record without its optional keys',
      (repo) => edit(repo, ({ 'decision-id': _, 'framework-pin': __, ...record }) => record),
      'valid',
    ],
    ['a folder replaced by a file', (repo) => repo.write({ lib: '' }), UNAVAILABLE],
    ...(POSIX
      ? [
          ['a mode', (repo) => chmodSync(repo.at('lib/a'), 0o606), CHANGED],
          ['a folder replaced by a symlink', (repo) => repo.write({ lib: symlink('.') }), UNAVAILABLE],
        ]
      : []),
  ])('after %s', (_name, change, expected) => {
    const repo = created({ 'lib/a': '' });
    change(repo);
    const { code, json: result } = resume(repo);
    expect([code, [result.status, ...result.reasons].join(' ')]).toEqual([expected === 'valid' ? 0 : 1, expected]);
  });

  test.each([
    ['no repository', () => new Folder().write(FILES)],
    ['no commit', () => Repo.create().write(FILES)],
  ])('with %s it is never valid', (_name, make) => {
    const folder = make();
    expect(folder.guard(...CREATE, { cwd: folder.at(STATE) }).json['git-snapshot']).toBeNull();
    expect(resume(folder).json).toMatchObject({ status: 'stale', reasons: ['git-snapshot-unavailable'] });
  });

  test.each([
    ['an unknown key', (record) => ({ ...record, PRIVATE: 1 }), 'unknown key'],
    ['another ID', (record) => ({ ...record, 'checkpoint-id': 'other' }), 'checkpoint-id must be "cp"'],
    [
      'a lost anchor',
      ({ anchors: { 'left.md': _, ...anchors }, ...record }) => ({ ...record, anchors }),
      'no anchor for "left.md"',
    ],
    [
      'an anchor outside',
      (record) => ({ ...record, anchors: { ...record.anchors, '../x': sha256('') } }),
      'is refused',
    ],
    ['a list', () => [], 'must be an object'],
    ['an oversized record', (record) => ({ ...record, 'framework-pin': 'x'.repeat(1 << 20) }), 'over the limit'],
  ])('refuses %s', (_name, change, cause) => {
    const result = resume(edit(created(), change));
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(result.stderr).not.toContain('PRIVATE');
  });
});
