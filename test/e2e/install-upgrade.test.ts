// The fixtures are the files that version 1.0's install wrote, less its copy of the tool.
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  A,
  addDependency,
  addWorktree,
  BROKEN,
  commit,
  expectGuarded,
  publish,
  tool,
  withHusky,
} from '../support/hooks.ts';
import { POSIX, PROJECT } from '../support/process.ts';
import { task } from '../support/records.ts';
import { Repo } from '../support/repo.ts';

const FIXTURES = join(PROJECT, 'test/fixtures/installed-1.0');
const IGNORE = { '.gitignore': 'node_modules\n' };
const namesIn = (repo, folder) => readdirSync(repo.at(folder)).filter((name) => !name.endsWith('.sample'));

function plain() {
  const repo = Repo.create({ ...task(A), ...IGNORE });
  cpSync(join(FIXTURES, 'plain'), repo.at('.git'), { recursive: true });
  for (const name of namesIn(repo, '.git/hooks').filter((name) => name !== 'pre-commit')) {
    symlinkSync(`../hooks/${name}`, repo.at('.git/hooks-before-continuation-guard', name));
  }
  return addDependency(repo);
}

function husky() {
  const repo = withHusky(IGNORE);
  cpSync(join(FIXTURES, 'husky'), repo.at('.husky'), { recursive: true });
  cpSync(join(FIXTURES, 'plain/hooks/continuation-guard.sh'), repo.at('.husky/continuation-guard.sh'));
  return addDependency(repo);
}

const expectOwnHookRuns = (repo) =>
  expect(commit(repo, '--allow-empty')).toMatchObject({ code: 0, stderr: 'own hook\n' });

describe.runIf(POSIX).each([
  ['plain hooks', plain, '.git/hooks', ['pre-commit', 'pre-merge-commit']],
  ['husky hooks', husky, '.husky', ['_', 'pre-commit']],
])('%s from version 1.0', (_name, create, folder, ownFiles) => {
  function expectWorking(repo) {
    expect(repo.guard('install', '--check').code).toBe(0);
    expectOwnHookRuns(repo);
    expectGuarded(repo);
    publish(repo);
    repo.commit(BROKEN);
    expect(repo.tryGit('push').stderr).toContain('[syntax]');
  }

  function expectUninstalled(repo) {
    expect(repo.guard('uninstall').code).toBe(0);
    expectOwnHookRuns(repo.stage(BROKEN));
    expect(namesIn(repo, folder)).toEqual(ownFiles);
    expect(namesIn(repo, '.git').filter((name) => name.includes('guard'))).toEqual([]);
  }

  test('keep working with the new package, and uninstall removes them', () => {
    const repo = create();
    expectWorking(repo);
    expectUninstalled(repo);
  });

  test('are upgraded by install', () => {
    const repo = create();
    repo.guard('install');
    expect(namesIn(repo, folder)).not.toContain('continuation-guard.sh');
    expect(repo.guard('install').stdout).toContain('Nothing was changed');
    expectWorking(repo);
    expectGuarded(addWorktree(repo, 'HEAD^'));
    expectUninstalled(repo);
  });
});

test.runIf(POSIX)('install brings back a hook that an interrupted version 1.0 left aside', () => {
  const repo = plain().write({ '.git/hooks/pre-commit': null });
  repo.guard('install');
  expectOwnHookRuns(repo);
});

test("version 1.0's lines for lefthook keep working, and install prints their replacement", () => {
  const repo = Repo.create({ ...task(A), 'lefthook.yml': readFileSync(join(FIXTURES, 'lefthook.yml')) });
  expect(repo.guard('install').stdout).toContain('in place of the earlier ones');
  tool('lefthook/bin/index.js', ['install'], repo);
  expectGuarded(repo);
  expect(addWorktree(repo).guard('install', '--check').code).toBe(1);
  repo.guard('uninstall');
  expect(commit(repo.stage({ code: '' })).code).toBe(0);
});
