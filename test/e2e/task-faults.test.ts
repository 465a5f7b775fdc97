import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { CLI, POSIX, run, start } from '../support/process.ts';
import { documents, sha256 } from '../support/records.ts';
import { Folder, Repo, symlink } from '../support/repo.ts';
import { briefIn, expectRefused, FOLDER, must, runIn, SIDECAR, started } from '../support/tasks.ts';

/** Makes Node send itself a signal at the nth time that it is about to change the disk with one of these functions. */
function signalAt(
  nth,
  signal,
  names = ['mkdirSync', 'writeFileSync', 'fsyncSync', 'chmodSync', 'renameSync', 'rmSync'],
) {
  const script = `const fs = require('node:fs');
    let count = 0;
    for (const name of ${JSON.stringify(names)}) {
      const real = fs[name];
      fs[name] = (...args) => {
        if (++count === ${nth}) fs.writeSync(2, 'now'), process.kill(process.pid, '${signal}');
        return real(...args);
      };
    }`;
  return { NODE_OPTIONS: `--require ${JSON.stringify(new Folder().write({ 'signal.cjs': script }).at('signal.cjs'))}` };
}

/** Spares the test the wait for a lock to go stale. */
function ageLocks(repo) {
  const locks = ['.wep/.lock', '.git/continuation-guard-tasks.lock'].map((path) => repo.at(path));
  for (const lock of locks.filter((path) => existsSync(path))) utimesSync(lock, 1, 1);
}

const inParallel = (repo, count, args) =>
  Promise.all(
    Array.from({ length: count }, (_, n) => start(process.execPath, [CLI, 'task', ...args(n)], { cwd: repo.path })),
  );

test('50 notes at once all succeed and are all kept, although a stale lock is in their way', async () => {
  const repo = started();
  mkdirSync(repo.at('.wep/.lock'));
  const results = await inParallel(repo, 50, (n) => ['note', '1', `note ${n}`]);
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(50).fill([0, '']));
  expect(new Set(runIn(repo).progress).size).toBe(50);
  expect(readdirSync(repo.at('.wep'))).toEqual(['tasks']);
});

test('tasks that are created at once in two worktrees get different numbers', async () => {
  const [repo, linked] = [Repo.create({ a: '' }), new Folder()];
  repo.git('worktree', 'add', '--quiet', '--detach', linked.path);
  const results = await Promise.all(
    [repo, linked].map((place) => inParallel(place, 3, () => ['create', 'X', '--json'])),
  );
  expect(new Set(results.flat().map(({ json }) => json.taskId)).size).toBe(6);
});

describe.runIf(POSIX)('a writer', () => {
  test.each([
    ['note', '1', 'new'],
    ['create', 'Other'],
  ])('that is killed at any step of %s leaves the old state or the new, and nothing to commit', (...args) => {
    const repo = started();
    const visible = () => repo.git('status', '--porcelain', '--untracked-files=all').split('\n').filter(Boolean);
    let step = 0;
    while (repo.guard('task', ...args, { env: signalAt(++step, 'SIGKILL') }).code === null) {
      expect([0, args[0] === 'note' ? 1 : 5]).toContain(visible().length);
      expect(visible().join()).not.toMatch(/draft|lock/);
      expect([[], ['new']]).toContainEqual(runIn(repo).progress);
      ageLocks(repo);
      must(repo, 'pause', '1');
      expect(readdirSync(repo.at('.wep'))).toEqual(['tasks']);
      repo.stage().git('reset', '--quiet', '--hard');
    }
    expect(step).toBeGreaterThan(5);
  });

  test('that is killed while it renumbers finishes the job when it is run again', () => {
    const repo = started();
    repo.guard('task', 'renumber', FOLDER, { env: signalAt(2, 'SIGKILL', ['renameSync']) });
    ageLocks(repo);
    must(repo, 'renumber', FOLDER);
    expect(repo.check()).toMatchObject({ findings: [], sidecars: [{ taskId: 'TASK-002' }] });
  });

  test('that is suspended until its lock is taken over does not undo the other write', async () => {
    const repo = started();
    const env = signalAt(1, 'SIGSTOP', ['renameSync']);
    const slow = start(process.execPath, [CLI, 'task', 'note', '1', 'slow'], { cwd: repo.path, env });
    await once(slow.child.stderr, 'data');
    ageLocks(repo);
    const quick = repo.guard('task', 'note', '1', 'quick');
    slow.child.kill('SIGCONT');
    expect([quick.code, (await slow).code, runIn(repo).progress]).toEqual([0, 0, ['quick', 'slow']]);
  });

  test('does not follow a symlink that is named like a draft', () => {
    const repo = started().write({ 'kept/file': '', [`.wep/.draft-${'0'.repeat(36)}`]: symlink('../kept') });
    must(repo, 'note', '1', 'x');
    expect(readdirSync(repo.at('kept'))).toEqual(['file']);
  });

  test('on a disk that takes no more says so, and changes nothing', () => {
    const repo = started();
    const before = repo.state('.wep');
    for (const args of [
      ['note', '1', 'x'],
      ['create', 'X'],
      ['renumber', FOLDER],
    ]) {
      const command = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, 'task', ...args];
      expect(run('sh', command, { cwd: repo.path })).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('disk is full'),
      });
      expect(repo.state('.wep')).toEqual(before);
    }
  });

  test.runIf(process.getuid?.() !== 0)('in a read-only folder says so, and needs no writable .git', () => {
    const repo = started(['true']);
    for (const folder of ['.wep', FOLDER]) {
      chmodSync(repo.at(folder), 0o555);
      expectRefused(repo, ['note', '1', 'x'], 'read-only', 2);
      chmodSync(repo.at(folder), 0o755);
    }
    run('chmod', ['-R', 'a-w', repo.at('.git')]);
    const results = [
      ['create', 'X'],
      ['verify', '1'],
      ['finish', '1'],
    ].map((args) => repo.guard('task', ...args).code);
    run('chmod', ['-R', 'u+w', repo.at('.git')]);
    expect(results).toEqual([0, 0, 0]);
  });
});

describe.runIf(POSIX)('a claim is current in the commit that follows, with', () => {
  const partialClone = () => {
    const origin = Repo.create({ code: '', 'far/away': 'x' });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const repo = Repo.clone(pathToFileURL(origin.path).href, '--filter=blob:none', '--sparse');
    repo.git('sparse-checkout', 'set', '--sparse-index', '.wep');
    // Nothing may need the blobs that were not downloaded.
    repo.git('remote', 'set-url', 'origin', pathToFileURL(origin.at('gone')).href);
    return repo;
  };
  const detached = () => {
    const repo = Repo.create({ code: '' });
    repo.git('switch', '--quiet', '--detach');
    return repo;
  };

  test.each([
    ['no commit yet', () => Repo.create()],
    ['SHA-256', () => Repo.create({ code: '' }, { options: ['--object-format=sha256'] })],
    ['a detached HEAD', detached],
    ['a sparse, partial clone', partialClone],
  ])('%s', (_name, make) => {
    const repo = make().write({ code: 'new' });
    for (const args of [
      ['create', 'Login', '--check', 'true'],
      ['start', '1'],
      ['verify', '1'],
    ])
      must(repo, ...args);
    expect(must(repo, 'brief').stdout).toContain('Validation: current');
    must(repo, 'finish', '1');
    repo.commit();
    const digest = runIn(repo).validationSummary.codeReviewContentDigest;
    const listing = repo.git('ls-tree', '-r', '--format=%(objectmode) %(objectname)%x09%(path)', 'HEAD').split('\n');
    expect(digest).toBe(
      sha256(
        listing
          .filter((line) => !line.includes('.wep'))
          .map((line) => `${line}\0`)
          .join(''),
      ),
    );
    expect(briefIn(repo).validation).toBe('current');
  });
});

test('a sparse checkout hides no number from create, and no record from start', () => {
  const repo = started([], Repo.create({ code: '' }));
  repo.commit(documents('TASK-005'));
  repo.git('sparse-checkout', 'set', '--no-cone', `/${FOLDER}/*.md`);
  expect(existsSync(repo.at(SIDECAR))).toBe(false);
  expectRefused(repo, ['start', '1'], 'sparse-checkout add', 2);
  expect(must(repo, 'create', 'X', '--json').json.taskId).toBe('TASK-006');
});
