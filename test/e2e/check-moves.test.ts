// A task that moves keeps its past, and every form of `check` sees the same task.
import { expect, test } from 'vitest';
import { POSIX } from '../support/process.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { codes, Folder, Repo, symlink } from '../support/repo.ts';
import { FOLDER, must, SIDECAR, started } from '../support/tasks.ts';

function finish(repo, id) {
  for (const name of ['verify', 'finish']) must(repo, name, id);
  return repo;
}

test('after a renumbering, check TASK-ID compares the record with its earlier version', () => {
  const repo = finish(started(['exit 0']), '1');
  repo.commit({ code: 'two' });
  must(repo, 'renumber', FOLDER);
  expect(codes(repo.check('TASK-002'))).toEqual([]);
  const path = sidecarPath('TASK-002-login');
  repo.write({ [path]: repo.read(path).replace('"consumed": 1', '"consumed": 0') });
  expect(codes(repo.check('TASK-002'))).toEqual(codes(repo.check()));
  expect(codes(repo.check())).toContain('budget-reset');
});

test('finished tasks with one slug are not newly finished when their root moves', () => {
  const repo = finish(started(['exit 0']), '1');
  must(repo, 'create', 'Login', '--check', 'exit 0');
  must(repo, 'start', '2');
  finish(repo, '2').commit({ 'app/code': '' });
  repo.git('mv', '.wep', 'app');
  expect(codes(repo.check('--staged'))).toEqual([]);
});

test("during a merge of the base, --since does not blame the branch for the base's work", () => {
  const repo = Repo.create({ code: '' }).branch('work');
  repo.commit({ code: 'work' });
  repo.commitOn('main', { [SIDECAR]: '{' });
  repo.git('merge', '--no-commit', 'main');
  expect(repo.guard('check', '--since', 'main', '--fail-on', 'changed').code).toBe(0);
});

test("an ID means the nearest root's task, even if a sparse checkout leaves that root's tasks out", () => {
  const repo = Repo.create({ ...task('TASK-001'), [`pkg/${sidecarPath('TASK-001')}`]: '{', 'pkg/src/a': '' });
  repo.git('sparse-checkout', 'set', '.wep', 'pkg/src');
  const options = { cwd: repo.at('pkg/src') };
  expect(repo.guard('check', 'TASK-001', options).stdout).toContain('[syntax]');
  expect(repo.guard('task', 'note', '1', 'text', options).stderr).toContain('Git has pkg/.wep');
});

test.runIf(POSIX)('an absolute path may lead to the repository through a symlink', () => {
  const repo = Repo.create(task('TASK-001')).write(sidecar('TASK-001', { consumed: 2 }));
  const link = new Folder().write({ link: symlink(repo.path) }).at('link/.wep');
  expect(repo.check(link).sidecars).toHaveLength(1);
});
