// Every worktree is guarded under each hook manager, with no node_modules.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  A,
  addDependency,
  addWorktree,
  BROKEN,
  commit,
  expectGuarded,
  HAS_CONFIGURED_HOOKS,
  isOnPath,
  publish,
  tool,
  withHusky,
  withoutFallback,
} from '../support/hooks.ts';
import { mustRun, PROJECT } from '../support/process.ts';
import { FAKE_TOKEN, sidecar, task } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';

const printedLines = (repo) => repo.guard('install').stdout.split('\n\n')[1];
const check = (repo, env) => repo.guard('install', '--check', { env });

function expectPushGuarded(repo) {
  expect(repo.tryGit('push', 'origin', 'HEAD').code).toBe(0);
  repo.commit(sidecar(A, { progress: [FAKE_TOKEN] }));
  expect(repo.tryGit('push', 'origin', 'HEAD')).toMatchObject({ code: 1, output: expect.stringContaining('[secret]') });
}

const MANAGERS = {
  lefthook: {
    files: { 'lefthook.yml': '' },
    paste: (lines) => ({ 'lefthook.yml': lines }),
    activate: (repo) => tool('lefthook/bin/index.js', ['install'], repo),
    off: { LEFTHOOK: '0' },
  },
  'simple-git-hooks': {
    files: { 'package.json': '{ "simple-git-hooks": {} }' },
    paste: (lines) => ({ 'package.json': `{ "simple-git-hooks": ${lines} }` }),
    activate: (repo) => tool('simple-git-hooks/cli.js', [], repo),
    off: { SKIP_SIMPLE_GIT_HOOKS: '1' },
  },
};

describe.each(Object.entries(MANAGERS))('%s', (_name, { files, paste, activate, off }) => {
  const configured = () => {
    const repo = Repo.create({ ...task(A), ...files });
    repo.commit(paste(printedLines(repo)));
    activate(repo);
    return repo;
  };

  test('install prints lines and writes no hook, and --check names each step that is left', () => {
    const repo = Repo.create({ ...task(A), ...files });
    const lines = printedLines(repo);
    expect(existsSync(repo.at('.git/hooks/pre-commit'))).toBe(false);
    expect(repo.git('status', '--short')).toBe('');
    expect(check(withoutFallback(repo)).stderr).toContain('Run continuation-guard install');
    expect(check(repo.write(paste(lines))).stderr).toContain('has not set up the pre-commit hook');
    activate(repo);
    expect(check(repo).code).toBe(0);
    expect(check(repo, off).stderr).toContain('switches the hooks off');
    repo.guard('install');
    expect(repo.guard('install').stdout).toBe('The hooks are already installed. Nothing was changed.\n');
  });

  test('the lines guard a linked worktree', () => {
    const repo = configured();
    publish(repo);
    const worktree = addWorktree(repo);
    expect(check(worktree).code).toBe(0);
    expectGuarded(worktree);
    expectPushGuarded(worktree);
  });

  test('without the tool, the lines refuse only a record', () => {
    const repo = configured().write({ '.git/continuation-guard': null });
    publish(repo);
    expect(commit(repo.stage({ code: '' })).code).toBe(0);
    expect(repo.tryGit('push').code).toBe(0);
    const refused = { code: 1, output: expect.stringContaining('run continuation-guard install') };
    expect(commit(repo.stage(BROKEN))).toMatchObject(refused);
    repo.commit();
    expect(repo.tryGit('push')).toMatchObject(refused);
  });

  test('the lines let Git LFS upload', ({ skip }) => {
    skip(!isOnPath('git-lfs'), 'git-lfs is not on the PATH');
    const repo = configured();
    const origin = publish(repo);
    repo.git('lfs', 'install', '--local', '--skip-repo');
    repo.git('lfs', 'track', '*.bin');
    repo.commit({ 'large.bin': 'large' });
    expect(repo.tryGit('push').code).toBe(0);
    expect(Object.keys(origin.state('lfs/objects'))).toHaveLength(3);
  });

  test('uninstall keeps the copy of the tool until the lines are gone', () => {
    const repo = configured();
    expect(repo.guard('uninstall').stdout).toContain('Take our entries out');
    expectGuarded(repo);
    repo.write(files).guard('uninstall');
    expect(existsSync(repo.at('.git/continuation-guard'))).toBe(false);
  });
});

test("the lines for simple-git-hooks may follow the user's command, whose failure counts", () => {
  const { files, activate } = MANAGERS['simple-git-hooks'];
  const repo = Repo.create({ ...task(A), ...files });
  const lines = JSON.parse(printedLines(repo));
  const hooks = Object.entries(lines).map(([hook, command]) => [hook, `test ! -e fail && ${command}`]);
  repo.commit({ 'package.json': JSON.stringify({ 'simple-git-hooks': Object.fromEntries(hooks) }) });
  activate(repo);
  expect(check(repo).stderr).toContain('may use up the refs');
  publish(repo);
  repo.commit({ code: '' });
  expect(repo.write({ fail: '' }).tryGit('push').code).toBe(1);
  expect(commit(repo, '--allow-empty').code).toBe(1);
  expectPushGuarded(repo.write({ fail: null }));
});

test('simple-git-hooks is recognised in a subfolder', () => {
  const repo = Repo.create({ ...task(A), 'web/package.json': '{ "simple-git-hooks": { "commit-msg": "true" } }' });
  const activate = () => tool('simple-git-hooks/cli.js', [], new Repo(repo.at('web')));
  activate();
  expect(repo.guard('install').stdout).toContain('to the hooks in web/package.json');
  repo.commit({ 'web/package.json': `{ "simple-git-hooks": ${printedLines(repo)} }` });
  activate();
  expect(check(repo).code).toBe(0);
  expectGuarded(repo);
});

test('--check says that lefthook gives our pre-push no refs', () => {
  const repo = Repo.create({ ...task(A), 'lefthook.yml': '' });
  repo.commit({ 'lefthook.yml': printedLines(repo).replace('use_stdin: true', 'use_stdin: false') });
  MANAGERS.lefthook.activate(repo);
  expect(check(repo).stderr).toContain('lacks our present lines for pre-push');
});

test('simple-git-hooks as a mere dependency manages nothing', () => {
  const repo = Repo.create({ ...task(A), 'package.json': '{ "devDependencies": { "simple-git-hooks": "^2" } }' });
  repo.guard('install');
  expectGuarded(repo);
});

test('pre-commit guards a linked worktree, and every ref of a push', ({ skip }) => {
  skip(!isOnPath('pre-commit'), 'pre-commit is not on the PATH');
  const repo = Repo.create({ ...task(A), '.pre-commit-config.yaml': 'repos: []\n' });
  const isOld = /^pre-commit (2|3\.[01])\./.test(mustRun('pre-commit', ['--version']));
  const lines = printedLines(repo).replace(/stages: (.*) # Before .* write (.*)\./, `stages: ${isOld ? '$2' : '$1'}`);
  repo.commit({ '.pre-commit-config.yaml': `repos:\n${lines}` });
  const hooks = ['pre-commit', 'pre-merge-commit', 'pre-push'].flatMap((hook) => ['-t', hook]);
  mustRun('pre-commit', ['install', ...hooks], { cwd: repo.path });
  expect(repo.guard('install').stdout).toContain('already installed');
  publish(repo);
  const worktree = addWorktree(repo);
  expect(check(worktree).code).toBe(0);
  expectGuarded(worktree);
  expect(commit(addWorktree(repo).stage(BROKEN)).output.match(/\[syntax\]/g)).toHaveLength(1);
  if (HAS_CONFIGURED_HOOKS) expectGuarded(addWorktree(repo, '-b', 'older', 'HEAD~'));
  worktree.branch('a-good').branch('z-bad').commit(BROKEN);
  expect(worktree.tryGit('push', 'origin', 'a-good', 'z-bad').output).toContain('[syntax]');
  repo.write({ '.git/continuation-guard': null });
  expect(commit(worktree.stage({ code: '' })).code).toBe(0);
});

describe('husky', () => {
  const FAILING = { '.husky/pre-commit': 'test -d node_modules\n', '.husky/commit-msg': 'test -d node_modules\n' };

  test("a new worktree is guarded before husky is set up there, and the user's hooks stay off", () => {
    const repo = withHusky(FAILING);
    publish(repo);
    repo.guard('install');
    repo.commit();
    const worktree = addWorktree(repo);
    expect(worktree.git('status', '--short')).toBe('');
    expect(check(worktree).code).toBe(0);
    expectGuarded(worktree);
    expectGuarded(addWorktree(worktree));
    expectPushGuarded(worktree);

    tool('husky/bin.js', [], worktree);
    expect(commit(worktree.stage({ code: '' })).output).toContain('husky - pre-commit script failed');
    expectGuarded(worktree.write({ 'node_modules/x': '' }));
    expect(check(worktree, { HUSKY: '0' }).code).toBe(1);
    const config = new Folder().write({ 'husky/init.sh': 'export HUSKY=0\n' });
    expect(check(worktree, { XDG_CONFIG_HOME: config.path }).stderr).toContain('init.sh sets HUSKY=0');
  });

  test('worktrees from before the install are guarded too, with no change to commit, until uninstall', () => {
    const repo = withHusky({ '.husky/pre-commit': 'true\n' });
    const worktrees = [addWorktree(repo), addWorktree(repo)];
    tool('husky/bin.js', [], worktrees[1]);
    const before = worktrees.map((worktree) => worktree.state('.husky'));
    expect(check(worktrees[0]).code).toBe(1);
    repo.guard('install');
    for (const worktree of worktrees) {
      expect(worktree.git('status', '--short')).toBe('');
      expectGuarded(worktree);
    }
    repo.guard('uninstall');
    expect(worktrees.map((worktree) => worktree.state('.husky'))).toEqual(before);
  });

  test('a worktree that was added without a checkout is reported, and install guards it', () => {
    const repo = withHusky();
    repo.guard('install');
    repo.commit();
    const worktree = addWorktree(withoutFallback(repo), '--no-checkout');
    worktree.git('checkout', '--quiet');
    expect(check(worktree).stderr).toContain('Run continuation-guard install');
    expect(worktree.guard('install').stdout).not.toContain('Commit the files');
    expectGuarded(worktree);
  });

  test('in a subfolder, the hooks find the dependency beside it', () => {
    const repo = Repo.create({ ...task(A), 'web/package.json': '{}', '.gitignore': 'node_modules\n' });
    mustRun(process.execPath, [join(PROJECT, 'node_modules/husky/bin.js'), 'web/.husky'], { cwd: repo.path });
    repo.guard('install');
    expectGuarded(
      addDependency(repo, 'web/node_modules/continuation-guard').write({ '.git/continuation-guard': null }),
    );
  });
});
