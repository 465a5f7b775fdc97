import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commit, hooked, publish, withoutNode } from '../support/hooks.ts';
import { mustRun, POSIX, PROJECT, run, temporary } from '../support/process.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { executable, Folder, Repo, symlink } from '../support/repo.ts';

const A = 'TASK-001-a';
const BROKEN = { [sidecarPath(A)]: '{' };

function expectGuarded(repo) {
  expect(commit(repo.stage(BROKEN))).toMatchObject({ code: 1, stderr: expect.stringContaining('[syntax]') });
  expect(commit(repo.stage(sidecar(A, { consumed: 2 }))).code).toBe(0);
}

function withHusky(files) {
  const repo = Repo.create({ ...task(A), ...files });
  mustRun(process.execPath, [join(PROJECT, 'node_modules/husky/bin.js')], { cwd: repo.path });
  return repo;
}

function withHooksPath(path, files) {
  const repo = Repo.create({ ...task(A), ...files });
  repo.git('config', 'core.hooksPath', path);
  return repo;
}

const NOTE = 'echo "$(basename "$0") $# $(cat | wc -l | tr -d " ") $(cat "$(dirname "$0")/beside")" >>.git/seen';
const SHELL = `#!/bin/sh\n${NOTE}\nexec test ! -e .git/fail\n`;
const NODE = `#!/usr/bin/env node\nconst status = require('child_process').spawnSync('sh', ['-c', ${JSON.stringify(SHELL)}, ...process.argv.slice(1)], { stdio: 'inherit' }).status;\nprocess.exit(status);`;
const own = (folder, file) => ({
  [`${folder}/pre-commit`]: file,
  [`${folder}/pre-push`]: file,
  [`${folder}/beside`]: 'beside',
});

const SET_UPS = [
  ['a shell hook', () => Repo.create(task(A)).write(own('.git/hooks', executable(SHELL)))],
  ['a custom hooks folder', () => withHooksPath('tools/my hooks', own('tools/my hooks', executable(SHELL)))],
  ['husky', () => withHusky(own('.husky', `${NOTE}\ntest ! -e .git/fail\ntrue`))],
  ...(POSIX
    ? [
        ['a hook in another language', () => Repo.create(task(A)).write(own('.git/hooks', executable(NODE)))],
        [
          'a symlink to a dispatcher',
          () =>
            Repo.create(task(A)).write({ ...own('.git/hooks', symlink('all')), '.git/hooks/all': executable(SHELL) }),
        ],
      ]
    : []),
];

describe.each(SET_UPS)('beside %s', (_name, create) => {
  test('both run, the existing one with its name, folder, arguments and stdin, and its failure counts', () => {
    const repo = create();
    publish(repo);
    repo.guard('install');
    expectGuarded(repo);
    expect(repo.tryGit('push').code).toBe(0);
    expect(repo.read('.git/seen')).toBe('pre-commit 0 0 beside\npre-commit 0 0 beside\npre-push 2 1 beside\n');
    repo.commit(BROKEN);
    expect(repo.tryGit('push').stderr).toContain('[syntax]');
    expect(commit(repo.stage({ code: '', '.git/fail': '' })).code).toBe(1);
  });

  test('a second install changes nothing, and uninstall restores every byte', () => {
    const repo = create();
    const before = repo.state();
    expect(repo.guard('install').stdout).toMatch(/pre-commit\n.*pre-merge-commit\n.*pre-push\n/s);
    const installed = repo.state();
    expect(repo.guard('install').stdout).toContain('Nothing was changed');
    expect(repo.state()).toEqual(installed);
    expect(repo.stage().tryGit('grep', '--cached', '-F', '-e', repo.path, '-e', PROJECT).code).toBe(1);
    repo.git('reset', '--quiet');
    expect(repo.guard('uninstall').code).toBe(0);
    const outsideGit = (state) => Object.entries(state).filter(([path]) => !/^\.git.(?!hooks|continuation)/.test(path));
    expect(outsideGit(repo.state())).toEqual(outsideGit(before));
  });
});

test('what an existing hook stages is judged too', () => {
  const formatter = executable(`#!/bin/sh\necho "{" >${sidecarPath(A)}\ngit add .wep\nexit 0\n`);
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': formatter });
  repo.guard('install');
  expect(commit(repo.stage({ code: '' })).stderr).toContain('[syntax]');
});

test.runIf(POSIX)('a hook that was switched off stays off', () => {
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
  repo.guard('install');
  expectGuarded(repo);
});

test('lines added later survive uninstall', () => {
  const repo = Repo.create(task(A));
  repo.guard('install');
  repo
    .write({ '.git/hooks/pre-push': executable(`${repo.read('.git/hooks/pre-push')}echo mine\n`) })
    .guard('uninstall');
  expect(repo.read('.git/hooks/pre-push')).toBe('#!/bin/sh\necho mine\n');
});

describe('it works', () => {
  test('after the package that it came from is gone, from a subfolder of a path with spaces', () => {
    const cache = temporary();
    for (const folder of ['dist/cli', 'hooks']) cpSync(join(PROJECT, folder), join(cache, folder), { recursive: true });
    const repo = Repo.create({ ...task(A), 'src/a': '' }, { path: join(temporary(), "it's a repo") });
    expect(run(process.execPath, [join(cache, 'dist/cli/index.js'), 'install'], { cwd: repo.at('src') }).code).toBe(0);
    rmSync(cache, { recursive: true });
    expectGuarded(repo);
    expect(commit(repo.stage(BROKEN), { cwd: repo.at('src') }).code).toBe(1);
  });

  test('in a SHA-256 repository', () => {
    const repo = Repo.create(task(A), { options: ['--object-format=sha256'] });
    publish(repo);
    repo.guard('install');
    expectGuarded(repo);
    repo.branch('new').commit(BROKEN);
    expect(repo.tryGit('push', 'origin', 'new').stderr).toContain('[syntax]');
  });

  test.each([
    ['a linked worktree', (repo) => repo.git('worktree', 'add', '--quiet', 'inner')],
    [
      'a submodule',
      (repo) =>
        repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', Repo.create(task(A)).path, 'inner'),
    ],
  ])('in %s', (_name, add) => {
    const outer = Repo.create(task(A));
    add(outer);
    const repo = new Repo(outer.at('inner'));
    repo.guard('install');
    expectGuarded(repo);
    expect(commit(repo.write(BROKEN), '--all').code).toBe(1);
    repo.guard('uninstall');
    expect(commit(repo, '--all').code).toBe(0);
  });

  test.runIf(POSIX)('for a client without Node, until a record is staged', () => {
    const repo = Repo.create(task(A));
    repo.guard('install');
    expect(commit(repo.stage({ code: '' }), withoutNode()).code).toBe(0);
    expect(commit(repo.stage(sidecar(A, { consumed: 2 })), withoutNode()).stderr).toContain('node is not on');
  });

  test('in a clone that has the committed hooks but not the tool, until a record is staged', () => {
    const origin = withHooksPath('.githooks');
    origin.guard('install');
    origin.commit();
    const repo = Repo.clone(origin.path, '--config=core.hooksPath=.githooks', '--config=core.autocrlf=true');
    expect(repo.read('.githooks/continuation-guard.sh')).not.toContain('\r');
    expect(commit(repo.stage({ code: '' })).code).toBe(0);
    expect(commit(repo.stage(BROKEN))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('continuation-guard install'),
    });
  });
});

test('a hooks folder outside the repository is changed only with --shared', () => {
  const shared = new Folder();
  const repo = withHooksPath(shared.path);
  const before = repo.state();
  expect(repo.guard('install')).toMatchObject({ code: 2, stderr: expect.stringContaining('--shared') });
  expect([shared.state(), repo.state()]).toEqual([{}, before]);
  repo.guard('install', '--shared');
  expectGuarded(repo);
  expectGuarded(withHooksPath(shared.path));
  expect(repo.guard('uninstall').code).toBe(2);
  repo.guard('uninstall', '--shared');
  expect(shared.state()).toEqual({});
});

test("the package's own hooks folder is left alone", () => {
  expect(hooked(task(A)).guard('install').stdout).toContain('already installed');
});

test.each([
  ['lefthook.yml', 'use_stdin: true'],
  ['.pre-commit-config.yaml', 'always_run: true'],
])('with %s it prints the lines to add, and changes no hook', (file, line) => {
  const repo = Repo.create({ [file]: '' });
  expect(repo.guard('install').stdout).toContain(line);
  expect(readdirSync(repo.at('.git/hooks')).filter((name) => !name.endsWith('.sample'))).toEqual([]);
  expect(repo.git('status', '--short')).toBe('');
});

test.each([
  ['a folder in place of a hook', { '.git/hooks/pre-push/x': '' }],
  ["a script of the user's with our name", { '.git/hooks/continuation-guard.sh': 'mine' }],
  ['a file in place of .github', { '.github': '' }],
])('an install that meets %s leaves things as they were', (_name, files) => {
  const repo = Repo.create(task(A)).write({
    ...own('.git/hooks', executable(NODE)),
    '.git/hooks/pre-merge-commit': executable(SHELL),
  });
  repo.write({ '.git/hooks/pre-push': null, ...files });
  const before = repo.state();
  expect(repo.guard('install', '--workflow', 'o/r@v1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Nothing was changed'),
  });
  expect(repo.state()).toEqual(before);
});

test('--workflow writes a workflow, never over one', () => {
  const repo = Repo.create(task(A));
  const path = '.github/workflows/continuation-guard.yml';
  expect(repo.guard('install', '--workflow', 'o/r@v1\nrun: x').code).toBe(2);
  repo.guard('install', '--workflow', 'o/r@v1');
  expect(repo.guard('install', '--workflow', 'o/r@v2').stdout).toContain('Kept the workflow');
  expect(repo.read(path)).toContain('uses: o/r@v1\n');
});

test('a husky hook that was saved with CRLF is guarded', () => {
  const repo = withHusky({ '.husky/pre-commit': '#!/usr/bin/env sh\r\necho mine\r\n' });
  repo.guard('install');
  expectGuarded(repo);
});

test('an existing hook may start itself again', () => {
  const hook = '#!/bin/sh\necho >>.git/seen\n[ "$(wc -l <.git/seen)" -ge 2 ] || exec sh "$0"\necho end >>.git/seen\n';
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': executable(hook) });
  repo.guard('install');
  expect(commit(repo.stage(sidecar(A, { consumed: 2 }))).stderr).toMatch(/^[^\n]*1 valid sidecar\.\n$/);
  expect(repo.read('.git/seen')).toBe('\n\nend\n');
});

test.runIf(POSIX)('a hook in another language that is added later is moved aside too', () => {
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': executable(NODE) });
  repo.guard('install');
  expect(repo.write({ '.git/hooks/pre-push': executable(NODE) }).guard('install').code).toBe(0);
  repo.guard('uninstall');
  expect(repo.read('.git/hooks/pre-push')).toBe(NODE);
});
