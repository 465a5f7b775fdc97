// Nothing of the user's stops working, whatever happens during an install or after it.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  A,
  addWorktree,
  BROKEN,
  commit,
  expectGuarded,
  hooked,
  isOnPath,
  publish,
  withHooksPath,
  withHusky,
  withoutFallback,
  withoutNode,
} from '../support/hooks.ts';
import { CLI, POSIX, PROJECT, run, start, temporary } from '../support/process.ts';
import { sidecar, task } from '../support/records.ts';
import { executable, Repo, symlink } from '../support/repo.ts';
import { which } from '../support/which.ts';

const PERL = executable('#!/usr/bin/env perl\nprint STDERR "own hook\\n";\n');
const SHELL = executable('#!/bin/sh\necho "own hook" >&2\n');
const withOwnHook = (hook) => Repo.create(task(A)).write({ '.git/hooks/pre-commit': hook });

/** A commit with no record passes, and the user's hook runs once. */
function expectOwnHookRuns(repo) {
  expect(commit(repo, '--allow-empty')).toMatchObject({ code: 0, stderr: 'own hook\n' });
}

test.runIf(POSIX)('eight installs at once all succeed, and both hooks run', async () => {
  const repo = withOwnHook(PERL);
  const installs = Array.from({ length: 8 }, () => start(process.execPath, [CLI, 'install'], { cwd: repo.path }));
  expect((await Promise.all(installs)).map(({ code }) => code)).toEqual(Array(8).fill(0));
  expectOwnHookRuns(repo);
  expectGuarded(repo);
  repo.guard('uninstall');
  expect(repo.read('.git/hooks/pre-commit')).toBe(PERL.content);
});

describe.runIf(POSIX)('killed before each of its file operations in turn', () => {
  /** Yields a copy of the repository for each moment at which the command can be killed. */
  function* killed(template, command) {
    for (let count = 1; ; count++) {
      const repo = new Repo(temporary());
      cpSync(template.path, repo.path, { recursive: true, verbatimSymlinks: true });
      const args = ['--require', join(PROJECT, 'test/support/kill-before.cjs'), CLI, command];
      const { code } = run(process.execPath, args, { cwd: repo.path, env: { KILL_BEFORE: String(count) } });
      if (code === 0) return expect(count).toBeGreaterThan(20);
      expect(code).toBeNull();
      // The next run would wait ten seconds for the lock to go stale.
      yield repo.write({ '.git/continuation-guard.lock': null });
    }
  }
  const ownHooks = () => withOwnHook(PERL).write({ '.git/hooks/pre-push': SHELL });
  const hooksOf = (repo) => Object.entries(repo.state('.git')).filter(([path]) => /hooks|guard|attrib/.test(path));

  test("install leaves the user's hooks running, and a second one finishes the job", () => {
    const [template, finished] = [ownHooks(), ownHooks()];
    publish(template);
    finished.guard('install');
    const seen = new Set();
    for (const repo of killed(template, 'install')) {
      expectOwnHookRuns(repo);
      expect(repo.tryGit('push', '--quiet', '--dry-run')).toMatchObject({ code: 0, stderr: 'own hook\n' });
      // Most of the moments differ only in how much of the tool was copied.
      const moment = hooksOf(repo).filter(([path]) => !path.includes('package.new/'));
      if (seen.has(String(moment))) continue;
      seen.add(String(moment));
      expect(repo.guard('install').code).toBe(0);
      expect(hooksOf(repo)).toEqual(hooksOf(finished));
    }
  });

  test("uninstall leaves the user's hook running", () => {
    const template = ownHooks();
    template.guard('install');
    template.write({ '.git/continuation-guard/package/dist': null });
    for (const repo of killed(template, 'uninstall')) expectOwnHookRuns(repo);
  });
});

describe.runIf(POSIX).each([
  ['a shell script', SHELL],
  ['in another language', PERL],
  ['a symlink', symlink('../../own')],
])('an existing hook that is %s', (_name, hook) => {
  const installed = () => {
    const repo = withOwnHook(hook);
    repo.commit({ own: SHELL });
    repo.guard('install');
    return repo;
  };

  test('still runs when another tool copies the hooks to a new core.hooksPath, and after uninstall', () => {
    const repo = installed();
    mkdirSync(repo.at('.tool/all/hooks'), { recursive: true });
    copyFileSync(repo.at('.git/hooks/pre-commit'), repo.at('.tool/all/hooks/pre-commit'));
    repo.git('config', 'core.hooksPath', '.tool/all/hooks');
    expectOwnHookRuns(repo);
    expectGuarded(repo);
    repo.guard('uninstall');
    expectOwnHookRuns(repo);
    repo.git('config', '--unset', 'core.hooksPath');
    expectOwnHookRuns(repo);
  });

  test.each([
    ['shell', '#!/bin/sh\n"$0.old" "$@"\n'],
    ['Perl', '#!/usr/bin/env perl\nexec "$0.old", @ARGV;\n'],
  ])('still runs when a %s hook chains to ours under a new name, also after install and uninstall', (_name, chain) => {
    const repo = installed();
    renameSync(repo.at('.git/hooks/pre-commit'), repo.at('.git/hooks/pre-commit.old'));
    repo.write({ '.git/hooks/pre-commit': executable(chain) });
    expect(repo.guard('install', '--check').code).toBe(0);
    expectOwnHookRuns(repo);
    expect(repo.guard('install').code).toBe(0);
    expectOwnHookRuns(repo);
    expectGuarded(repo);
    repo.guard('uninstall');
    expectOwnHookRuns(repo);
    expect(commit(repo.stage(BROKEN)).code).toBe(0);
    expect(readdirSync(repo.at('.git')).filter((name) => name.includes('guard'))).toEqual([]);
  });
});

test('a hook of ours that another tool renamed and chains to lets every commit pass after uninstall', () => {
  const repo = Repo.create(task(A));
  repo.guard('install');
  mkdirSync(repo.at('.git/hooks/pre-commit.d'));
  renameSync(repo.at('.git/hooks/pre-commit'), repo.at('.git/hooks/pre-commit.d/10-earlier'));
  repo.write({ '.git/hooks/pre-commit': executable('#!/bin/sh\nexec "$0.d/10-earlier"\n') });
  expectGuarded(repo);
  repo.guard('uninstall');
  expect(commit(repo.stage(BROKEN))).toMatchObject({ code: 0, output: '' });
});

test.runIf(POSIX)('a moved hook that the user deletes is skipped with a warning, also after another install', () => {
  const repo = withOwnHook(PERL);
  repo.guard('install');
  repo.write({ '.git/hooks-before-continuation-guard/pre-commit': null }).guard('install');
  expect(commit(repo, '--allow-empty')).toMatchObject({ code: 0, stderr: expect.stringContaining('is missing') });
  expectGuarded(repo);
});

test('a teammate who got only the changed hooks from commit -a can commit and push anything but a record', () => {
  const origin = withHooksPath('.githooks', { '.githooks/pre-commit': SHELL, '.githooks/pre-push': SHELL });
  origin.guard('install');
  expect(commit(origin, '--all').code).toBe(0);
  const repo = Repo.clone(origin.path, '--config=core.hooksPath=.githooks').branch('work');
  expectOwnHookRuns(repo.stage({ code: '' }));
  expect(repo.tryGit('push', 'origin', 'work').code).toBe(0);
  expect(repo.tryGit('push', 'origin', ':work').code).toBe(0);

  const refused = { code: 1, stderr: expect.stringContaining('run continuation-guard install') };
  expect(commit(repo.stage(sidecar(A, { consumed: 2 })))).toMatchObject(refused);
  repo.commit();
  expect(repo.tryGit('push', 'origin', 'work')).toMatchObject(refused);
  repo.guard('install');
  expect(repo.tryGit('push', 'origin', 'work').code).toBe(0);
});

test.runIf(POSIX)('a script that serves several hooks through symlinks keeps each name, also after uninstall', () => {
  const dispatcher = executable('#!/usr/bin/env perl\n$0 =~ s{.*/}{}; print STDERR "$0\\n";\n');
  const links = { '.git/hooks/commit-msg': symlink('pre-commit'), '.git/hooks/pre-push': symlink('pre-commit') };
  const repo = withOwnHook(dispatcher).write(links);
  publish(repo);
  const before = repo.state('.git/hooks');
  repo.guard('install');
  expect(commit(repo, '--allow-empty').stderr).toBe('pre-commit\ncommit-msg\n');
  expect(repo.tryGit('push', '--quiet').stderr).toBe('pre-push\n');
  expectGuarded(repo);
  repo.guard('uninstall');
  expect(repo.state('.git/hooks')).toEqual(before);
});

test.runIf(POSIX)('a hook that is a symlink to a shell pre-commit does not check the index', () => {
  const repo = withOwnHook(SHELL).write({ '.git/hooks/post-checkout': symlink('pre-commit') });
  repo.guard('install');
  const result = repo.stage(BROKEN).tryGit('switch', '--quiet', '--create', 'other');
  expect(result).toMatchObject({ code: 0, stderr: 'own hook\n' });
});

test('a shell hook that hands over to a script beside it stays where it is', () => {
  const repo = withOwnHook(executable('#!/bin/sh\nexec sh "$(dirname "$0")/all" "$0.d"\n'));
  repo.guard('install');
  expect(commit(repo.write({ '.git/hooks/all': 'echo added >&2' }), '--allow-empty').stderr).toBe('added\n');
});

test.each(['. "$(dirname "$0")/pre-commit"', 'sh .husky/pre-commit'])('a pre-push may run %s', (line) => {
  const repo = withHusky({ '.husky/pre-commit': 'echo "own hook" >&2\n', '.husky/pre-push': `${line}\n` });
  publish(repo);
  repo.guard('install');
  repo.commit({ code: '' });
  repo.stage(BROKEN);
  // The second push has nothing to send.
  for (const _ of [1, 2]) expect(repo.tryGit('push', '--quiet')).toMatchObject({ code: 0, stderr: 'own hook\n' });
});

test('a commit that a pre-push makes is checked', () => {
  const repo = withHusky({ '.husky/pre-push': 'git commit --message=change\n' });
  publish(repo);
  repo.guard('install');
  repo.commit();
  expect(repo.stage(BROKEN).tryGit('push').stderr).toContain('[syntax]');
});

test("install and uninstall in a copy of a clone leave the original's worktrees alone", () => {
  const repo = withHusky();
  repo.guard('install');
  repo.commit();
  const worktree = addWorktree(repo);
  const copy = new Repo(temporary());
  cpSync(repo.path, copy.path, { recursive: true });
  const before = worktree.state();
  for (const command of ['uninstall', 'install']) {
    expect(copy.guard(command).code).toBe(0);
    expect(worktree.state()).toEqual(before);
  }
});

describe('Git LFS', () => {
  const lfsTest = (name, body) =>
    test(name, ({ skip }) => {
      skip(!isOnPath('git-lfs'), 'git-lfs is not on the PATH');
      body();
    });
  const installed = (repo) => {
    repo.guard('install');
    return repo;
  };
  /** Starts to use LFS after the hooks were installed, so LFS cannot install its own. */
  const addLargeFile = (repo) => {
    repo.git('lfs', 'install', '--local', '--skip-repo');
    repo.git('lfs', 'track', '*.bin');
    expect(commit(repo.stage({ 'large.bin': repo.path })).code).toBe(0);
  };
  const expectUploaded = (repo, origin) => {
    expect(repo.tryGit('push', 'origin', 'HEAD').code).toBe(0);
    const [id] = repo.git('lfs', 'ls-files', '--long').split(' ');
    expect(existsSync(origin.at('lfs/objects', id.slice(0, 2), id.slice(2, 4), id))).toBe(true);
  };

  for (const [name, create] of Object.entries({
    'after install': () => installed(Repo.create(task(A))),
    'after install under husky': () => installed(withHusky()),
    "with core.hooksPath at the package's hooks": () => hooked(task(A)),
  })) {
    lfsTest(`uploads when it is first used ${name}`, () => {
      const repo = create();
      const origin = publish(repo);
      addLargeFile(repo);
      expectUploaded(repo, origin);
    });
  }

  test.runIf(POSIX).each([
    ['our hook', () => installed(Repo.create(task(A)))],
    ["the package's hook", () => hooked(task(A))],
  ])('once git-lfs is gone, %s names a remedy that works', (_name, create) => {
    const repo = create().write({ '.git/lfs/objects/ab': '' });
    publish(repo);
    const { env } = withoutNode();
    symlinkSync(which('ls'), join(env.PATH, 'ls'));
    const push = () => run('git', ['push'], { cwd: repo.path, env });
    expect(push()).toMatchObject({ code: 1, stderr: expect.stringContaining('move .git/lfs away') });
    repo.write({ '.git/lfs': null });
    expect(push().code).toBe(0);
  });

  lfsTest('uploads from a new worktree under husky', () => {
    const repo = installed(withHusky());
    const origin = publish(repo);
    addLargeFile(repo);
    const worktree = addWorktree(repo);
    expectGuarded(worktree);
    expectUploaded(worktree, origin);
  });

  lfsTest('uploads through its own hook, which gets our block', () => {
    const repo = Repo.create(task(A));
    const origin = publish(repo);
    addLargeFile(repo);
    expectUploaded(installed(repo), origin);
    repo.commit(BROKEN);
    expect(repo.tryGit('push').stderr).toContain('[syntax]');
  });

  for (const [place, before] of Object.entries({ 'above our call of LFS': /^(?=# Git LFS)/m, 'at the end': /$/ })) {
    lfsTest(`uploads, and a line of the user's ${place} reads the refs too`, () => {
      const repo = installed(Repo.create(task(A)));
      const origin = publish(repo);
      const line = 'while read -r _ _ ref _; do [ "$ref" != refs/heads/prod ] || exit 1; done\n';
      repo.write({ '.git/hooks/pre-push': executable(repo.read('.git/hooks/pre-push').replace(before, line)) });
      addLargeFile(repo);
      expectUploaded(repo, origin);
      expect(repo.tryGit('push', 'origin', 'HEAD:prod').code).toBe(1);
    });
  }

  lfsTest("overwrites husky's hook; --check says so, and install guards that hook", () => {
    const repo = installed(withHusky());
    const origin = publish(repo);
    addLargeFile(repo);
    withoutFallback(repo).git('lfs', 'update', '--force');
    expect(repo.guard('install', '--check').stderr).toContain('The pre-push hook does not run');
    expectUploaded(installed(repo), origin);
    repo.commit(BROKEN);
    expect(repo.tryGit('push').stderr).toContain('[syntax]');
  });

  lfsTest('uploads after uninstall, and takes the hook for its own', () => {
    const repo = installed(Repo.create(task(A)));
    const origin = publish(repo);
    addLargeFile(repo);
    repo.guard('uninstall');
    expectUploaded(repo, origin);
    expect(repo.tryGit('lfs', 'update').code).toBe(0);
  });
});

test.runIf(POSIX)('a shell hook that hands itself to Node in the middle of a line still runs', () => {
  const repo = withOwnHook(executable(`#!/bin/sh\n':' //; exec node "$0"; exit\nconsole.error('own hook');\n`));
  repo.guard('install');
  expect(commit(repo, '--allow-empty')).toMatchObject({ code: 0, stderr: 'own hook\n' });
});
