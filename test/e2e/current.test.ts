import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { compareReview } from '../../dist/library/index.js';
import { crissCross, HISTORIES } from '../support/histories.ts';
import { POSIX } from '../support/process.ts';
import { feature, lines, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { executable, Repo, symlink } from '../support/repo.ts';

const labelsOf = (result) =>
  [result.status, result.reviewBoundary, result.executionMetadata, result.changeKind].join(' ');
const current = (repo, ...args) => repo.guard('current', '--json', ...args).json;

test.each(HISTORIES)('after the review: $name', ({ labels, files = [], after, ...setUp }) => {
  const repo = feature(setUp);
  const reviewed = repo.head;
  after(repo);
  const before = repo.state();
  for (const head of [['--head', 'HEAD'], []]) {
    const { code, json: result } = repo.guard('current', reviewed, '--base', 'main', '--json', ...head);
    expect([labelsOf(result), result.filesToReview]).toEqual([labels, files]);
    expect(code).toBe(result.reviewBoundary === 'CURRENT' ? 0 : 1);
  }
  expect(repo.state()).toEqual(before);
});

test('the result names the commits and labels each task, and the library gives the same', async () => {
  const repo = feature();
  const reviewed = repo.head;
  const head = repo.commit({ ...update(), [sidecarPath(OTHER)]: null });
  const result = current(
    repo,
    reviewed,
    '--head',
    'HEAD',
    '--base',
    'main',
    '--task',
    'TASK-001',
    '--task',
    'TASK-002',
  );
  expect(result).toStrictEqual({
    reviewed,
    head,
    base: repo.git('rev-parse', 'main'),
    status: 'NEWER_CHANGES',
    reviewBoundary: 'CURRENT',
    executionMetadata: 'ADVANCED',
    changeKind: 'METADATA_ONLY',
    filesToReview: [],
    tasks: [
      { taskId: 'TASK-001', path: SIDECAR, reviewed: true, executionMetadata: 'ADVANCED', setbacks: [] },
      { taskId: 'TASK-002', path: sidecarPath(OTHER), reviewed: true, executionMetadata: 'REMOVED', setbacks: [] },
    ],
    notes: [],
  });
  expect(
    await compareReview({ cwd: repo.path, reviewed, head, base: 'main', tasks: ['TASK-001', 'TASK-002'] }),
  ).toStrictEqual(result);
});

describe('the base', () => {
  test('is origin/HEAD', () => {
    const origin = feature();
    origin.commitOn('main', { 'readme.txt': 'newer\n' });
    origin.git('switch', '--quiet', 'main');
    const repo = Repo.clone(origin.path);
    repo.git('switch', '--quiet', 'feature');
    repo.git('rebase', '--quiet', 'origin/main');
    expect(current(repo, 'origin/feature').changeKind).toBe('BASE_UPDATE');
  });

  test('is said to be absent, or to hold the head already', () => {
    const repo = feature();
    expect(repo.guard('current', 'HEAD').stdout).toContain('There is no base');
    expect(repo.guard('current', 'main', '--base', 'HEAD').stdout).toMatch(/files to review.*already in the base/s);
  });

  test.each([
    ['a criss-cross', 'Update the branch', (repo) => crissCross(repo)],
    [
      'unrelated history',
      'shares no history',
      (repo) => repo.git('branch', '--force', 'main', repo.git('commit-tree', '-m', 'x', 'HEAD^{tree}')),
    ],
  ])('with %s there is no answer', (_name, cause, spoil) => {
    const repo = feature();
    const reviewed = repo.head;
    spoil(repo);
    expect(repo.guard('current', reviewed, '--base', 'main')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  test('nor in a clone that is too shallow to tell', () => {
    const origin = feature();
    origin.commit(update());
    const repo = Repo.clone(pathToFileURL(origin.path).href, '--depth=2', '--no-single-branch');
    expect(repo.guard('current', 'HEAD^', '--base', 'origin/main').stderr).toContain('--unshallow');
  });
});

test('a sidecar is valid or not by its own tree', () => {
  const repo = feature({ change: { '.wep/tasks/TASK-001-twin/x': '' } });
  const reviewed = repo.head;
  repo.commit(update());
  expect(current(repo, reviewed).filesToReview).toEqual([SIDECAR]);
});

test('a repaired configuration is a file to review, not an error', () => {
  const repo = feature({ change: { '.continuation-guard.json': '{' } });
  expect(current(repo.write({ '.continuation-guard.json': '{}' }), 'HEAD').filesToReview).toEqual([
    '.continuation-guard.json',
  ]);
});

describe('the working tree as head', () => {
  test('counts unstaged and untracked files, and not ignored ones', () => {
    const repo = feature({ base: { '.gitignore': '*.log\n' } }).write({ ...update(), 'debug.log': '' });
    expect(repo.guard('current', 'HEAD')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Only execution metadata changed'),
    });
    repo.write({ 'new.txt': '', 'readme.txt': null });
    expect(current(repo, 'HEAD')).toMatchObject({ head: 'working-tree', filesToReview: ['new.txt', 'readme.txt'] });
  });

  test.runIf(POSIX)('counts a mode and a symlink', () => {
    const repo = feature().write({ 'readme.txt': executable('hello\n'), [SIDECAR]: symlink('task.md') });
    expect(current(repo, 'HEAD').filesToReview).toEqual([SIDECAR, 'readme.txt']);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('sees an edit behind %s', (flag) => {
    const repo = feature();
    repo.git('update-index', flag, 'app.txt');
    expect(current(repo.write({ 'app.txt': lines({ 2: 'hidden!' }) }), 'HEAD').filesToReview).toEqual(['app.txt']);
  });

  test('sees uncommitted work in a submodule, whatever .gitmodules says', () => {
    const repo = feature();
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', Repo.create({ a: '' }).path, 'lib');
    repo.git('config', '--file', '.gitmodules', 'submodule.lib.ignore', 'all');
    repo.commit();
    expect(current(repo, 'HEAD').changeKind).toBe('NO_CHANGE');
    expect(current(repo.write({ 'lib/a': 'edited' }), 'HEAD').filesToReview).toEqual(['lib']);
    new Repo(repo.at('lib')).commit();
    expect(current(repo, 'HEAD').filesToReview).toEqual(['lib']);
  });

  test('does not take a staged edit that was undone on disk for one', () => {
    const repo = Repo.create(task(TASK))
      .stage(sidecar(TASK, { consumed: 3 }))
      .write(sidecar(TASK));
    expect(current(repo, 'HEAD').changeKind).toBe('NO_CHANGE');
  });
});

test('the working tree is not compared in the middle of a merge, which may undo the base', () => {
  const repo = feature();
  repo.commitOn('main', { 'readme.txt': 'newer\n' });
  repo.git('merge', '--strategy=ours', '--no-commit', 'main');
  expect(repo.guard('current', 'HEAD', '--base', 'main')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('merge is under way'),
  });
});

test('an untracked file that the policy blocks is a file to review, and is not read', () => {
  const base = { '.wep/policy.json': '{"blockedReadPatterns":[".env"]}', '.gitattributes': '* filter=spy\n' };
  const repo = feature({ base }).write({ '.env': 'UNREAD', 'new.txt': 'new\n' });
  repo.git('config', 'filter.spy.clean', 'tee -a .git/read');
  expect(current(repo, 'HEAD').filesToReview).toEqual(['.env', 'new.txt']);
  expect(repo.read('.git/read')).toContain('new');
  expect(repo.read('.git/read')).not.toContain('UNREAD');
});

test('a setback is printed and listed, and changes no label', () => {
  const repo = feature().write(sidecar(TASK, { state: 'blocked', blockers: ['PRIVATE'] }));
  expect(current(repo, 'HEAD', '--task', 'TASK-001').tasks).toMatchObject([{ setbacks: ['blocked', 'new-blocker'] }]);
  const { code, stdout } = repo.guard('current', 'HEAD');
  expect(stdout).toContain('Setback since the review: TASK-001 is now blocked.');
  expect([code, stdout.includes('PRIVATE')]).toEqual([0, false]);
});

test('the notes say when the base moved backward, and when --task matches nothing', () => {
  const repo = feature();
  repo.commitOn('main', { 'readme.txt': 'newer\n' });
  const older = repo.head;
  repo.git('rebase', '--quiet', 'main');
  const { stdout } = repo.guard('current', 'HEAD', '--head', older, '--base', 'main', '--task', 'TASK-1');
  expect(stdout).toMatch(/an older commit of the base.*\nNo task has the ID TASK-1\./);
  expect(stdout).not.toContain('newer');
});

test('uncommitted work on top of the base is not taken to be in the base', () => {
  const repo = feature();
  const reviewed = repo.head;
  repo.commitOn('main', { 'fix.txt': 'fix\n' });
  repo.git('reset', '--soft', 'main');
  expect(current(repo, reviewed, '--base', 'main')).toMatchObject({ changeKind: 'REWORK', filesToReview: ['fix.txt'] });
});

test('on the base itself, an edit to a sidecar does not hide code that was committed after the review', () => {
  const repo = feature();
  repo.git('switch', '--quiet', 'main');
  const reviewed = repo.head;
  repo.commit({ 'unread.txt': '' });
  const { json } = repo.write(sidecar(OTHER, { consumed: 2 })).guard('current', reviewed, '--base', 'main', '--json');
  expect(json.filesToReview).toEqual(['unread.txt']);
  // Undoing the base's work is a change too, although the tree is the reviewed one again.
  expect(repo.write({ 'unread.txt': null }).guard('current', reviewed, '--base', 'main').code).toBe(1);
});
