// Git 2.54 and later guard a worktree whose own hooks do not run our check.
import { renameSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  A,
  addWorktree,
  BROKEN,
  commit,
  expectGuarded,
  HAS_CONFIGURED_HOOKS,
  isOnPath,
  publish,
  tool,
  withHooksPath,
  withHusky,
  withoutFallback,
} from '../support/hooks.ts';
import { POSIX, PROJECT, temporary } from '../support/process.ts';
import { sidecar, task } from '../support/records.ts';
import { executable, Repo } from '../support/repo.ts';

const OWN = 'echo "own hook" >&2\n';

/** Installs and commits the result. The tag `old` names the commit before that. */
function installed(repo) {
  repo.git('tag', 'old');
  repo.guard('install');
  repo.commit();
  return repo;
}

function withLefthook() {
  const repo = Repo.create({ ...task(A), 'lefthook.yml': 'commit-msg:\n  jobs:\n    - run: "true"\n' });
  repo.git('tag', 'old');
  repo.commit({ 'lefthook.yml': repo.guard('install').stdout.split('\n\n')[1] });
  tool('lefthook/bin/index.js', ['install'], repo);
  return repo;
}

/** lefthook's hooks look for it where it was installed from. That may be a worktree that has since been removed. */
function withLefthookGone() {
  const repo = withLefthook();
  for (const path of ['pre-commit', 'pre-merge-commit', 'pre-push'].map((hook) => `.git/hooks/${hook}`)) {
    repo.write({ [path]: executable(repo.read(path).replaceAll(PROJECT, '/removed/')) });
  }
  return repo;
}

/** The PATH of a commit that npm did not start. */
const PLAIN_PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);

function withoutCheckout(repo) {
  const worktree = addWorktree(repo, '--no-checkout');
  worktree.git('checkout', '--quiet');
  return worktree;
}

test("install and uninstall keep the user's own include", () => {
  const repo = withHusky();
  repo.git('config', 'include.path', 'own');
  const before = repo.read('.git/config');
  repo.guard('install');
  expect(repo.git('config', '--get-all', 'include.path')).toMatch(/^own\n.*fallback/);
  expect(addWorktree(repo).git('config', 'core.hooksPath')).toBe('.husky/_');
  repo.guard('uninstall');
  expect(repo.read('.git/config')).toBe(before);
});

test.runIf(POSIX)('--check says that the hooks cannot find lefthook', () => {
  const repo = withoutFallback(withLefthookGone());
  expect(repo.guard('install', '--check').stderr).toContain('cannot find lefthook');
  expect(repo.write({ 'node_modules/.bin/lefthook': '' }).guard('install', '--check').code).toBe(0);
});

describe.runIf(HAS_CONFIGURED_HOOKS)('with Git 2.54 or later', () => {
  test.runIf(POSIX)('a worktree whose hooks cannot find lefthook is guarded, and Git LFS uploads', ({ skip }) => {
    skip(!isOnPath('git-lfs'), 'git-lfs is not on the PATH');
    const repo = withLefthookGone();
    const origin = publish(repo);
    const worktree = addWorktree(repo);
    const options = { env: { PATH: PLAIN_PATH } };
    expect(worktree.guard('install', '--check', options).code).toBe(0);
    worktree.git('lfs', 'install', '--local', '--skip-repo');
    worktree.git('lfs', 'track', '*.bin');
    worktree.commit({ 'large.bin': 'large' });
    expect(worktree.tryGit('push', 'origin', 'HEAD', options).code).toBe(0);
    expect(Object.keys(origin.state('lfs/objects'))).toHaveLength(3);
    expect(commit(worktree.stage(BROKEN), options).output).toContain('[syntax]');
  });

  test.each(
    Object.entries({
      'added without a checkout': () => withoutCheckout(installed(withHusky())),
      'after git clean': () => {
        const worktree = addWorktree(installed(withHusky()));
        worktree.git('clean', '-fdxq');
        return worktree;
      },
      'that is the main one, after git clean': () => {
        const repo = installed(withHusky());
        repo.git('clean', '-fdxq');
        return repo;
      },
      "that is the main one, on a commit older than lefthook's lines": () => withLefthook().branch('older', 'old'),
      'added from a bare repository': () => {
        const bare = new Repo(temporary());
        withHusky().git('clone', '--quiet', '--bare', '.', bare.path);
        const first = addWorktree(bare);
        tool('husky/bin.js', [], first);
        first.guard('install');
        return addWorktree(bare);
      },
      'where husky is set up on an older commit': () => {
        const worktree = addWorktree(installed(withHusky({ '.husky/pre-commit': OWN })), '-b', 'older', 'old');
        tool('husky/bin.js', [], worktree);
        return worktree;
      },
      'on a commit older than the committed hooks': () =>
        addWorktree(installed(withHooksPath('.githooks')), '-b', 'older', 'old'),
      "on a commit older than lefthook's lines": () => addWorktree(withLefthook(), '-b', 'older', 'old'),
    }),
  )('a worktree %s is guarded', (_name, create) => {
    const worktree = create();
    const origin = Repo.create(undefined, { options: ['--bare'] });
    expect(worktree.guard('install', '--check').code).toBe(0);
    expectGuarded(worktree);
    expect(worktree.tryGit('push', origin.path, 'HEAD').code).toBe(0);
    worktree.commit(BROKEN);
    expect(worktree.tryGit('push', origin.path, 'HEAD')).toMatchObject({
      code: 1,
      output: expect.stringContaining('[syntax]'),
    });
  });

  test.each(Object.entries({ husky: () => installed(withHusky()), lefthook: withLefthook }))(
    'under %s, a worktree that has our check runs it once',
    (_name, create) => {
      expect(commit(addWorktree(create()).stage(BROKEN)).output.match(/\[syntax\]/g)).toHaveLength(1);
    },
  );

  test("the user's hook runs once, and may still repair a record before our check", () => {
    const [[path, valid]] = Object.entries(sidecar(A, { consumed: 2 }));
    const repair = executable(`#!/bin/sh\n${OWN}cp valid ${path} && git add ${path}\n`);
    const repo = installed(withHooksPath('.githooks', { '.githooks/pre-commit': repair, valid }));
    expect(commit(addWorktree(repo).stage(BROKEN)).code).toBe(0);
    expect(commit(addWorktree(repo, 'old'), '--allow-empty')).toMatchObject({ code: 0, stderr: 'own hook\n' });
  });

  test("the user's hooks stay off where husky is not set up", () => {
    const repo = installed(withHusky({ '.husky/pre-commit': OWN }));
    expect(commit(withoutCheckout(repo), '--allow-empty')).toMatchObject({ code: 0, stderr: '' });
  });

  test('the guard survives a move of the clone', () => {
    const repo = installed(withHusky());
    const moved = new Repo(`${repo.path} [moved]`);
    renameSync(repo.path, moved.path);
    expectGuarded(withoutCheckout(moved));
  });

  test.each(['package/dist', 'package/hooks/fallback', ''])('code passes without continuation-guard/%s', (path) => {
    const repo = installed(withHusky());
    publish(repo);
    const worktree = withoutCheckout(repo);
    repo.write({ [`.git/continuation-guard/${path}`]: null });
    expect(commit(worktree.stage({ code: '' })).code).toBe(0);
    expect(worktree.tryGit('push', 'origin', 'HEAD').code).toBe(0);
    expect(worktree.guard('install', '--check').code).toBe(1);
  });

  test('the usual ways to switch a hook off work, and --check reports them', () => {
    const worktree = withoutCheckout(installed(withHusky())).stage(BROKEN);
    expect(worktree.tryGit('-c', 'core.hooksPath=/dev/null', 'commit', '--message=change').code).toBe(0);
    worktree.git('config', 'hook.continuation-guard-pre-push.enabled', 'false');
    expect(worktree.guard('install', '--check').code).toBe(1);
  });
});
