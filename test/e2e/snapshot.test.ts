import { chmodSync, existsSync, readdirSync, readlinkSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, POSIX, run, start } from '../support/process.ts';
import { documents, folderPath, sidecar, sidecarPath, task } from '../support/records.ts';
import { executable, Folder, Repo, symlink } from '../support/repo.ts';
import { replaceInGit } from '../support/spy.ts';

const A = 'TASK-001-example';
const PATH = sidecarPath(A);
const STORE = '.git/continuation-guard/snapshots';
const POLICY = { '.wep/policy.json': '{"blockedReadPatterns":["*.pem"]}\n' };
const digests = (repo, ...args) => repo.guard('digest', 'TASK-001', '--json', ...args).json;

describe('digest', () => {
  const VECTOR = { ...POLICY, ...documents(A), 'src/a.txt': 'a\n', 'keys/k.pem': 'key', link: symlink('src/a.txt') };
  const CAPSULE = 'sha256:fd69f115fa9b9c634f4f56b4bfb720269a349b9940e150bd15db8e3d0cbaf67b';
  const PLAIN = 'sha256:4be6c2ba03f8c90211eaa19366ca051e3d5b698b7adf7049025aa33c413b7bbc';
  const INVALID = 'sha256:32e61f89bba14dec388b919862b3a9e4446b438210baccd5bb68a294cedfe236';

  test.runIf(POSIX).each([
    ['no sidecar', {}, PLAIN, PLAIN],
    ['a valid sidecar', sidecar(A), expect.not.stringMatching(PLAIN), PLAIN],
    ['an invalid sidecar', { [PATH]: '{}' }, INVALID, INVALID],
  ])(
    "gives wep's values with %s, for any root, untracked or committed",
    (_name, extra, contentDigest, reviewContentDigest) => {
      for (const root of ['', 'apps/w[e]b/']) {
        const repo = Repo.create(root ? { outside: '' } : undefined);
        const inRoot = new Folder(repo.at(root)).write({ ...VECTOR, ...extra });
        const from = { cwd: inRoot.at('src') };
        const expected = { capsuleDigest: CAPSULE, contentDigest, reviewContentDigest };
        expect(digests(repo, from)).toMatchObject(expected);
        expect(digests(repo, '--ref', repo.commit(), from)).toMatchObject(expected);
      }
    },
  );

  test('tells a tracked file that is gone from one that never was', () => {
    const repo = Repo.create({ ...task(A), a: '' }).write({ a: null });
    expect(digests(repo).contentDigest).not.toBe(digests(repo.stage()).contentDigest);
  });

  test("takes in a submodule's files, which a commit cannot", () => {
    const repo = Repo.create(task(A));
    repo.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '--quiet',
      Repo.create({ a: 'inner' }).path,
      'lib',
    );
    repo.commit();
    const flat = Repo.create({ ...task(A), 'lib/a': 'inner', '.gitmodules': repo.read('.gitmodules') });
    expect(digests(repo)).toEqual({ ...digests(flat), codeDigest: expect.any(String) });
    expect(repo.guard('digest', 'TASK-001', '--ref', 'HEAD')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('lib is a submodule'),
    });
  });

  test('refuses a task without one of its documents, as does a snapshot', () => {
    const repo = Repo.create({ ...task(A), [`${folderPath(A)}/plan.md`]: null });
    for (const args of [
      ['digest', 'TASK-001'],
      ['digest', 'TASK-001', '--ref', 'HEAD'],
      ['snapshot', 'create', 'TASK-001'],
    ]) {
      expect(repo.guard(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining('plan.md is missing') });
    }
  });
});

describe('a snapshot', () => {
  const snapshotted = (extra) => {
    const repo = Repo.create({
      ...POLICY,
      ...task(A),
      ...task('TASK-002'),
      'src/a.txt': 'a\n',
      'gone/b': '',
      'k.pem': 'key',
      '.gitignore': '*.log',
    });
    repo.write({ gone: null, 'draft.txt': 'not committed', 'x.log': '', ...extra });
    const snapshot = repo.guard('snapshot', 'create', 'TASK-001', '--json').json;
    return {
      repo,
      snapshot,
      copy: new Folder(snapshot.path),
      current: () => repo.guard('current', snapshot.snapshotId, '--json'),
    };
  };

  test('copies what Git sees and the policy allows, into the Git directory', () => {
    const { repo, snapshot, copy, current } = snapshotted();
    const { contentDigest, reviewContentDigest } = digests(repo);
    const anyDigest = expect.stringMatching(/^sha256:[0-9a-f]{64}$/);
    expect(snapshot).toStrictEqual({
      snapshotId: expect.stringMatching(/^SNAPSHOT:[0-9a-f]{20}$/),
      path: expect.stringContaining(repo.at('.git')),
      contentDigest,
      workspaceDigest: anyDigest,
      reviewContentDigest,
      reviewWorkspaceDigest: anyDigest,
    });
    expect(readdirSync(copy.path).sort()).toEqual(['.gitignore', '.wep', 'draft.txt', 'src']);
    expect(JSON.parse(copy.read('../snapshot.json'))).toMatchObject({
      version: 1,
      taskId: 'TASK-001',
      head: repo.head,
    });
    expect(current()).toMatchObject({
      code: 0,
      json: { status: 'CURRENT', changeKind: 'NO_CHANGE', executionMetadata: 'UNCHANGED' },
    });
  });

  test('stays current when its sidecar is edited, and when the work is committed', () => {
    const { repo, current } = snapshotted();
    const expected = {
      code: 0,
      json: { status: 'NEWER_CHANGES', reviewBoundary: 'CURRENT', executionMetadata: 'ADVANCED' },
    };
    repo.write(sidecar(A, { consumed: 2 }));
    expect(current()).toMatchObject(expected);
    repo.commit();
    expect(current()).toMatchObject(expected);
  });

  test.each([
    ['code', { 'src/a.txt': 'b\n' }],
    ['a new file', { 'new.txt': '' }],
    ['a deletion', { 'draft.txt': null }],
    ['a blocked file of the same size', { 'k.pem': 'KEY' }],
    ['its sidecar made invalid', { [PATH]: '{}' }],
    ["another task's sidecar", sidecar('TASK-002', { consumed: 2 })],
    ...(POSIX ? [['a mode', { 'src/a.txt': executable('a\n') }]] : []),
  ])('is out of date after %s', (_name, files) => {
    const { repo, current } = snapshotted();
    repo.write(files);
    expect(current()).toMatchObject({
      code: 1,
      json: { reviewBoundary: 'NEWER_CHANGES', filesToReview: Object.keys(files) },
    });
  });

  test('is DIVERGED when its commit was rewritten', () => {
    const { repo, current } = snapshotted();
    repo.commit({ 'new.txt': '' }, '--amend');
    expect(current().json.reviewBoundary).toBe('DIVERGED');
  });

  test.each([
    ['its sidecar written with the same bytes', (copy) => writeFileSync(copy.at(PATH), copy.read(PATH))],
    ['an edit', (copy) => writeFileSync(copy.at('src/a.txt'), 'b\n')],
    ['a file that came and went', (copy) => copy.write({ x: '' }).write({ x: null })],
    ['an ignored file', (copy) => copy.write({ 'src/y.log': '' })],
    ['a mode', (copy) => chmodSync(copy.at('draft.txt'), 0o444)],
    [
      'its record',
      (copy) => copy.write({ '../snapshot.json': copy.read('../snapshot.json').replace('TASK-001', 'TASK-002') }),
    ],
    ['the loss of the copy', (copy) => rmSync(copy.path, { recursive: true })],
  ])('fails its integrity check after %s', (_name, tamper) => {
    const { copy, current } = snapshotted();
    tamper(copy);
    expect(current()).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('integrity') });
  });

  describe('that is browsed with Finder', () => {
    const browse = (copy) => copy.write({ '.DS_Store': 'view', 'src/.DS_Store': 'view', '../../.DS_Store': 'view' });

    test('is still current, and still sees a change', () => {
      const { repo, copy, current } = snapshotted();
      browse(copy);
      expect(current()).toMatchObject({ code: 0, json: { changeKind: 'NO_CHANGE' } });
      repo.write({ 'src/a.txt': 'b\n' });
      expect(current()).toMatchObject({ code: 1, json: { filesToReview: ['src/a.txt'] } });
    });

    test("is still current if the copy of the working tree's own .DS_Store is overwritten", () => {
      const { repo, copy, current } = snapshotted({ 'src/.DS_Store': 'original' });
      browse(copy);
      expect(current().code).toBe(0);
      repo.write({ 'src/.DS_Store': 'view' });
      expect(current().json.filesToReview).toEqual(['src/.DS_Store']);
    });

    const cameAndWent = (path) => (copy) => copy.write({ [path]: '' }).write({ [path]: null });
    const rewrite = (copy) => writeFileSync(copy.at('src/a.txt'), 'a\n');
    const nothing = () => {};

    test.each([
      ['an edit that was undone before', rewrite, nothing],
      ['an edit that was undone afterwards', nothing, rewrite],
      ['a deletion before', (copy) => copy.write({ 'src/a.txt': null }), nothing],
      ['a new file before', (copy) => copy.write({ 'src/new': '' }), nothing],
      ['a file that came and went in another folder', cameAndWent('.wep/x'), nothing],
      ['a file that came and went afterwards', nothing, cameAndWent('src/x')],
      ['a folder with that name', nothing, (copy) => copy.write({ '.wep/.DS_Store/x': '' })],
    ])('fails its integrity check after %s', (_name, before, afterwards) => {
      const { copy, current } = snapshotted();
      before(copy);
      browse(copy);
      // Running the command also lets the file system's clock move on.
      current();
      afterwards(copy);
      expect(current()).toMatchObject({ code: 2, stderr: expect.stringContaining('integrity') });
    });
  });

  test('does not stand in the way of removing its worktree', () => {
    const repo = Repo.create(task(A));
    const linked = new Folder();
    repo.git('worktree', 'add', '--quiet', linked.path);
    const { path } = linked.guard('snapshot', 'create', 'TASK-001', '--json').json;
    repo.git('worktree', 'remove', linked.path);
    expect(existsSync(path)).toBe(false);
  });

  test.runIf(POSIX)('copies symlinks as links, and follows none', () => {
    const outside = new Folder().write({ 'a.txt': 'a\n' });
    const { copy, current } = snapshotted({ src: symlink(outside.path), dangling: symlink('nowhere') });
    expect([readlinkSync(copy.at('src')), readlinkSync(copy.at('dangling'))]).toEqual([outside.path, 'nowhere']);
    outside.write({ 'a.txt': 'edited' });
    expect(current().code).toBe(0);
  });

  test('of a root in a monorepo gives paths from the top, and says what it covers', () => {
    const repo = Repo.create({ ...task(A, { root: 'web/' }), 'web/a': '' });
    const { snapshotId } = repo.guard('snapshot', 'create', 'TASK-001', '--json', { cwd: repo.at('web') }).json;
    repo.write({ ...sidecar(A, { root: 'web/', consumed: 2 }), 'web/a': 'new' });
    expect(repo.guard('current', snapshotId, '--json').json).toMatchObject({
      filesToReview: ['web/a'],
      executionMetadata: 'ADVANCED',
      notes: ['The snapshot covers web/ only.'],
    });
  });

  test.each(['SNAPSHOT:00000000000000000000', 'SNAPSHOT:../..'])('%s is not there', (id) => {
    expect(Repo.create(task(A)).guard('current', id)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('There is no'),
    });
  });
});

describe.runIf(POSIX)('no half snapshot is left by', () => {
  const CREATE = [CLI, 'snapshot', 'create', 'TASK-001'];
  const expectNothing = (repo, result, cause) => {
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(readdirSync(repo.at(STORE))).toEqual([]);
  };

  test('a tree that changes meanwhile', () => {
    const repo = Repo.create({ ...task(A), a: '' });
    const env = replaceInGit('ls-files', `[ ! -d ${STORE} ] || echo more >>a; "$real" "$@"`);
    expectNothing(repo, repo.guard(...CREATE.slice(1), { env }), 'changed while');
  });

  test('a disk that takes no more', () => {
    const repo = Repo.create({ ...task(A), big: 'x'.repeat(1 << 20) });
    expectNothing(
      repo,
      run('sh', ['-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, ...CREATE], { cwd: repo.path }),
      'No snapshot was made',
    );
  });

  test.runIf(process.getuid?.() !== 0)('an unreadable file', () => {
    const repo = Repo.create(task(A)).write({ locked: { content: 'x', mode: 0o200 } });
    expectNothing(repo, repo.guard(...CREATE.slice(1)), 'locked');
  });

  test('an interrupt', async () => {
    const repo = Repo.create(task(A));
    // Git is asked again once the copy is made, and that is when the signal comes.
    const env = replaceInGit('ls-files', `[ ! -d ${STORE} ] || kill -INT $PPID; "$real" "$@"`);
    expectNothing(repo, await start(process.execPath, CREATE, { cwd: repo.path, env }), 'interrupted');
  });
});

test('prune keeps the newest, and deletes only what is ours', () => {
  const repo = Repo.create(task(A));
  const made = Array.from({ length: 7 }, () => repo.guard('snapshot', 'create', 'TASK-001', '--json').json.path);
  const foreign = ['0123456789abcdef0123', 'notes'];
  repo.write(Object.fromEntries([...foreign, '.draft-killed'].map((name) => [`${STORE}/${name}/snapshot.json`, '{}'])));
  utimesSync(repo.at(STORE, '.draft-killed'), 1, 1);
  repo.guard('snapshot', 'prune');
  expect(made.map((path) => existsSync(path))).toEqual([false, false, true, true, true, true, true]);
  repo.guard('snapshot', 'prune', '--keep', '1');
  expect(readdirSync(repo.at(STORE)).sort()).toEqual([...foreign, basename(dirname(made[6]))].sort());
});

test.each([
  ['a file that a sparse checkout skips', 'src/a.txt', '100644'],
  ["a submodule's pointer", 'sub', '160000'],
])('%s is to be reviewed if it changes after a snapshot', (_name, path, mode) => {
  const repo = Repo.create(task(A));
  const point = (digit) => {
    repo.git('update-index', '--add', '--cacheinfo', `${mode},${digit.repeat(40)},${path}`);
    if (mode === '100644') repo.git('update-index', '--skip-worktree', path);
  };
  point('1');
  const { snapshotId } = repo.guard('snapshot', 'create', 'TASK-001', '--json').json;
  expect(repo.guard('current', snapshotId).code).toBe(0);
  point('2');
  expect(repo.guard('current', snapshotId, '--json').json.filesToReview).toEqual([path]);
});

test("`digest` gives wep's digests where Git cannot stage the tree, and no code digest", () => {
  const repo = Repo.create(documents(A));
  Repo.create(undefined, { path: repo.at('nested') });
  expect(repo.guard('digest', 'TASK-001', '--json').json).toMatchObject({
    contentDigest: expect.any(String),
    codeDigest: null,
  });
});
