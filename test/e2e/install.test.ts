import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  A,
  addDependency,
  BROKEN,
  commit,
  expectGuarded,
  hooked,
  publish,
  withHooksPath,
  withHusky,
  withoutFallback,
  withoutNode,
} from '../support/hooks.ts';
import { HOOKS, mustRun, POSIX, PROJECT, run, temporary } from '../support/process.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { executable, Folder, Repo, symlink } from '../support/repo.ts';
import { replaceInGit } from '../support/spy.ts';

const OLD_NODE = new Folder()
  .write({ 'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.20.8' });" })
  .at('old.cjs');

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
          'a committed hook in another language',
          () => withHooksPath('tools/my hooks', own('tools/my hooks', executable(NODE))),
        ],
        ...['$0', `\${0}`].map((itself) => [
          `a shell script that hands ${itself} to Node`,
          () => {
            const text = NODE.replace(/.*/, `#!/bin/sh\n':' //; exec node "${itself}" "$@"`);
            return Repo.create(task(A)).write(own('.git/hooks', executable(text)));
          },
        ]),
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
    expect(repo.guard('install', '--check').code).toBe(0);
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
    const withoutIndex = (state) =>
      Object.entries(state).filter(([path]) => !/^\.git.(index|objects|logs|ORIG)/.test(path));
    expect(withoutIndex(repo.state())).toEqual(withoutIndex(before));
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
    .write({ '.git/hooks/pre-commit': executable(`${repo.read('.git/hooks/pre-commit')}echo mine\n`) })
    .guard('uninstall');
  expect(repo.read('.git/hooks/pre-commit')).toBe('#!/bin/sh\necho mine\n');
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
    expect(commit(repo.stage({ code: '', 'discontinuation.json': '' }), withoutNode()).code).toBe(0);
    expect(commit(repo.stage(sidecar(A, { consumed: 2 })), withoutNode()).stderr).toContain('node is not on');
  });

  test('in a clone that has the committed hooks but not the tool, until a record is staged', () => {
    const origin = withHooksPath('.githooks');
    origin.guard('install');
    origin.commit();
    const repo = Repo.clone(origin.path, '--config=core.hooksPath=.githooks', '--config=core.autocrlf=true');
    expect(repo.read('.githooks/pre-commit')).not.toContain('\r');
    expect(commit(repo.stage({ code: '' })).code).toBe(0);
    expect(commit(repo.stage(BROKEN))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('continuation-guard install'),
    });
  });
});

test('a hooks folder outside the repository is changed only with --shared', () => {
  const shared = new Folder(temporary('pre-commit-hooks-'));
  const repo = withHooksPath(shared.path);
  const before = repo.state();
  expect(repo.guard('install')).toMatchObject({ code: 2, stderr: expect.stringContaining('--shared') });
  expect([shared.state(), repo.state()]).toEqual([{}, before]);
  repo.guard('install', '--shared');
  expectGuarded(repo);
  expectGuarded(withHooksPath(shared.path));
  expect(repo.guard('install', '--check').code).toBe(0);
  expect(repo.guard('uninstall').code).toBe(2);
  repo.guard('uninstall', '--shared');
  expect(shared.state()).toEqual({});
});

test("the package's own hooks folder is left alone", () => {
  const repo = hooked(task(A));
  const before = new Folder(HOOKS).state();
  expect(repo.guard('install').stdout).toContain('The hooks are installed');
  expect(repo.guard('uninstall').stdout).toContain('Unset it');
  expect(new Folder(HOOKS).state()).toEqual(before);
});

test('nothing is written where core.hooksPath expects the dependency', () => {
  const repo = withHooksPath('node_modules/continuation-guard/hooks');
  repo.guard('install');
  expect(withoutFallback(repo).guard('install', '--check').stderr).toContain('is missing. Install the dependencies.');
  expect(repo.git('status', '--short')).toBe('');
});

test.each([
  ['a folder in place of a hook', { '.git/hooks/pre-push/x': '' }],
  ['a locked Git configuration', { '.git/config.lock': '' }],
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

test('--workflow says that the placeholder OWNER must be replaced', () => {
  const install = (action) => Repo.create(task(A)).guard('install', '--workflow', action);
  expect(install('OWNER/r@v1')).toMatchObject({ code: 0, stdout: expect.stringContaining('Replace OWNER in') });
  expect(install('o/r@v1').stdout).not.toContain('Replace');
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

test('an existing pre-push may start itself again with an extra flag, for each ref', () => {
  const hook = `#!/bin/sh
if [ "$1" = --one ]; then echo "$2" >>.git/seen; exit; fi
while read -r ref _; do "$0" --one "$ref" "$@" || exit; done
`;
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-push': executable(hook) });
  publish(repo);
  repo.guard('install');
  repo.commit(sidecar(A, { consumed: 2 }));
  expect(repo.branch('other').tryGit('push', '--quiet', 'origin', 'main', 'other')).toMatchObject({
    code: 0,
    output: '',
  });
  expect(repo.read('.git/seen')).toBe('refs/heads/main\nrefs/heads/other\n');
});

test('an existing pre-commit may start itself again with an extra flag', () => {
  const hook = '#!/bin/sh\n[ "$1" = --again ] || exec "$0" --again\necho "$1" >>.git/seen\n';
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': executable(hook) });
  repo.guard('install');
  expectGuarded(repo);
  expect(repo.read('.git/seen')).toBe('--again\n--again\n');
});

test('a hook that commits in another repository does not switch off the check there', () => {
  const other = Repo.create(task(A));
  other.guard('install');
  const hook = `#!/bin/sh\nunset GIT_INDEX_FILE\ngit -C '${other.stage(BROKEN).path}' commit --message=change\n`;
  const repo = Repo.create(task(A)).write({ '.git/hooks/pre-commit': executable(hook) });
  repo.guard('install');
  expect(commit(repo.stage({ code: '' })).stderr).toContain('[syntax]');
});

test.runIf(POSIX).for(['.git', '.git/hooks'])(
  'an unwritable %s gives one line, and changes nothing',
  (folder, { skip }) => {
    const repo = addDependency(Repo.create(task(A)));
    // Root can write anywhere, so the command then runs as an unprivileged user who owns the repository.
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    skip(spawnSync(process.execPath, ['--version'], user).status !== 0, 'only root can run this Node');
    const place = mkdtempSync(join(tmpdir(), 'guard-unwritable-'));
    const copy = new Repo(place);
    onTestFinished(() => {
      chmodSync(copy.at(folder), 0o755);
      rmSync(place, { recursive: true });
    });
    cpSync(repo.path, place, { recursive: true });
    if (user.uid) mustRun('chown', ['-R', `${user.uid}`, place]);
    chmodSync(copy.at(folder), 0o555);
    const before = copy.state();
    const args = ['node_modules/continuation-guard/dist/cli/index.js', 'install'];
    const { code, output } = run(process.execPath, args, { cwd: place, env: { HOME: place }, ...user });
    expect([code, output.split('\n')]).toEqual([2, [expect.stringContaining(`${folder} cannot be written to`), '']]);
    expect(copy.state()).toEqual(before);
  },
);

test.each([
  ['Node', () => ({ NODE_OPTIONS: `--require ${JSON.stringify(OLD_NODE)}` }), 'Use Node 20.12 or later.'],
  ...(POSIX ? [['Git', () => replaceInGit('version', 'echo git version 2.30.2'), 'Install Git 2.38 or later.']] : []),
])('a %s that is too old gives one line, and changes nothing', (_name, environment, remedy) => {
  const repo = Repo.create(task(A));
  const before = repo.state();
  const { code, output } = repo.guard('install', { env: environment() });
  expect([code, output.split('\n')]).toEqual([2, [expect.stringContaining(remedy), '']]);
  expect(repo.state()).toEqual(before);
});

describe('--check', () => {
  const prefixed = (line) => (repo) => {
    const text = repo.read('.git/hooks/pre-commit').replace('\n', `\n${line}\n`);
    repo.write({ '.git/hooks/pre-commit': executable(text) });
  };

  test.each([
    [
      'a hook was replaced',
      (repo) => repo.write({ '.git/hooks/pre-push': executable('#!/bin/sh\n') }),
      'pre-push hook',
    ],
    [
      'only a backup has our block',
      (repo) =>
        repo.write({
          '.git/hooks/pre-commit.bak': executable(repo.read('.git/hooks/pre-commit')),
          '.git/hooks/pre-commit': executable('#!/bin/sh\nsed -i.bak s/a/b/ notes\n'),
        }),
      'pre-commit hook',
    ],
    ['core.hooksPath was set', (repo) => repo.git('config', 'core.hooksPath', 'hooks'), 'pre-commit hook'],
    ['the copy is gone', (repo) => repo.write({ '.git/continuation-guard': null }), 'cannot find the tool'],
    [
      'the copy is damaged',
      (repo) => repo.write({ '.git/continuation-guard/package/dist/cli/index.js': '(' }),
      'cannot run the tool',
    ],
    ...(POSIX
      ? [['a hook is not executable', (repo) => chmodSync(repo.at('.git/hooks/pre-push'), 0o644), 'chmod']]
      : []),
  ])('says that %s, changes nothing, and install mends it', (_name, spoil, cause) => {
    const repo = Repo.create(task(A));
    repo.guard('install');
    spoil(repo);
    const before = repo.state();
    expect(repo.guard('install', '--check')).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(repo.state()).toEqual(before);
    repo.guard('install');
    expect(repo.guard('install', '--check').code).toBe(0);
  });

  test.each([
    ['exits before our block', prefixed('exit 0'), 'Move the block'],
    ...(POSIX ? [['is switched off', (repo) => repo.git('config', 'core.hooksPath', '/dev/null'), 'Unset it']] : []),
  ])('fails when a hook %s', (_name, spoil, remedy) => {
    const repo = Repo.create(task(A));
    repo.guard('install');
    spoil(repo);
    expect(repo.guard('install', '--check')).toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
  });

  test.runIf(POSIX)('fails for a client without Node', () => {
    const repo = Repo.create(task(A));
    repo.guard('install');
    expect(repo.guard('install', '--check', withoutNode()).stderr).toContain('continuation-guard.node');
  });
});
