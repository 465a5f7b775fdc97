import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { addWorktree, commit, expectGuarded, publish, tool } from '../support/hooks.ts';
import { npm, POSIX, PROJECT, run, temporary } from '../support/process.ts';
import { FAKE_TOKEN, sidecar, sidecarPath, task } from '../support/records.ts';
import { Folder, Repo, symlink } from '../support/repo.ts';

const A = 'TASK-001-a';
const INSTALLED = 'node_modules/continuation-guard';
const sources = {};

beforeAll(() => {
  const folder = temporary();
  npm(['pack', '--silent', '--pack-destination', folder], PROJECT);
  sources.tarball = join(folder, readdirSync(folder)[0]);
  const copy = Repo.create();
  for (const name of ['package.json', 'package-lock.json', 'LICENSE', '.gitattributes', 'dist', 'hooks', 'skills']) {
    cpSync(join(PROJECT, name), copy.at(name), { recursive: true });
  }
  copy.commit();
  sources['Git URL'] = `git+${pathToFileURL(copy.path)}`;
});

/** A project that depends on the package. `--offline` shows that there is nothing else to download. */
function project(source) {
  const repo = Repo.create({ ...task(A), 'package.json': '{"type":"module"}', '.gitignore': 'node_modules\n' });
  npm(
    ['install', '--save-dev', '--offline', '--no-audit', '--allow-git=root', '--cache', temporary(), sources[source]],
    repo.path,
  );
  return repo;
}

const install = (repo) => npm(['exec', '--offline', '--', 'continuation-guard', 'install'], repo.path);

const MANAGERS = {
  'plain hooks': install,
  husky: (repo) => [tool('husky/bin.js', [], repo), install(repo)],
  lefthook: (repo) => {
    const advice = install(repo.write({ 'lefthook.yml': '' }));
    repo.write({ 'lefthook.yml': advice.slice(advice.indexOf('\n\n')) });
    tool('lefthook/bin/index.js', ['install'], repo);
  },
};

describe.each(['tarball', 'Git URL'])('installed from a %s', (source) => {
  test.each(Object.keys(MANAGERS))('it guards commits and pushes through %s', (manager) => {
    const repo = project(source);
    MANAGERS[manager](repo);
    repo.commit();
    publish(repo);
    const refused = { code: 1, output: expect.stringContaining('[syntax]') };
    expect(commit(repo.stage({ [sidecarPath(A)]: '{' }))).toMatchObject(refused);
    repo.commit();
    expect(repo.tryGit('push')).toMatchObject(refused);
    expect(commit(repo.stage(sidecar(A, { consumed: 2 }))).code).toBe(0);
    expect(repo.tryGit('push').code).toBe(0);

    // In each of these a hook manager finds no changed file of its own accord.
    repo.branch('other').commit({ [sidecarPath(A)]: '{' });
    repo.git('switch', '--quiet', 'main');
    expect(repo.tryGit('push', 'origin', 'other')).toMatchObject(refused);
    repo.commit(sidecar(A, { progress: [FAKE_TOKEN] }));
    repo.commit(sidecar(A, { consumed: 2 }));
    expect(repo.tryGit('push').output).toContain('[secret]');
    if (POSIX)
      expect(commit(repo.stage({ [sidecarPath(A)]: symlink('plan.md') })).output).toContain('[not-regular-file]');
  });
});

const PACKAGE_MANAGERS = {
  npm: [
    'prepare',
    (repo) => npm(['install', '--offline', '--ignore-scripts=false', '--cache', temporary()], repo.path),
  ],
  pnpm: ['prepare', (repo) => tool('pnpm/bin/pnpm.cjs', ['install', '--offline', '--store-dir', temporary()], repo)],
  "Yarn's Plug'n'Play": [
    'postinstall',
    (repo) => {
      const env = { YARN_ENABLE_NETWORK: '0', YARN_ENABLE_TELEMETRY: '0', YARN_GLOBAL_FOLDER: temporary() };
      tool('@yarnpkg/cli-dist/bin/yarn.js', ['install'], repo.write({ 'yarn.lock': '' }), env);
      expect(existsSync(repo.at('.pnp.cjs'))).toBe(true);
    },
  ],
};

test.each(Object.keys(PACKAGE_MANAGERS))('with %s, a script in package.json guards every worktree', (name) => {
  const [script, installDependencies] = PACKAGE_MANAGERS[name];
  const manifest = {
    scripts: { [script]: 'continuation-guard install || exit 0' },
    devDependencies: { 'continuation-guard': `file:${sources.tarball.replaceAll('\\', '/')}` },
  };
  const repo = Repo.create({ ...task(A), 'package.json': JSON.stringify(manifest), '.gitignore': 'node_modules\n' });
  installDependencies(repo);
  expectGuarded(repo);
  expectGuarded(addWorktree(repo));
});

test('it has no dependencies or install scripts, and carries the licences of what it bundles', () => {
  const installed = new Folder(project('tarball').at(INSTALLED));
  const { dependencies, scripts } = JSON.parse(installed.read('package.json'));
  expect(dependencies).toBeUndefined();
  expect(Object.keys(scripts).filter((name) => /install$|^(build|prepare|prepack)$/.test(name))).toEqual([]);
  for (const name of [
    'simple-git',
    'commander',
    'yaml',
    'picomatch',
    'jsonc-parser',
    '@secretlint/secretlint-rule-preset-recommend',
  ]) {
    expect(installed.read('dist/cli/licenses.txt')).toMatch(new RegExp(`^${name} \\d.*\\n\\n.`, 'm'));
  }
});

test('a TypeScript program compiles against its types, with no others, and runs', () => {
  const repo = project('tarball').write({
    'tsconfig.json':
      '{"compilerOptions":{"strict":true,"module":"nodenext","target":"es2022","types":[],"skipLibCheck":false}}',
    'main.ts': `import * as guard from 'continuation-guard';
      const report: guard.CheckReport = await guard.check({ audit: true });
      const { record } = await guard.readContinuation('TASK-001');
      const comparison: guard.Comparison = await guard.compareReview({ reviewed: 'HEAD', head: 'HEAD' });
      // @ts-expect-error: the states are a union.
      export const wrong = record?.latestExecution?.state === 'running';
      const others = [guard.createCheckpoint, guard.resumeCheckpoint, guard.writeHandoff, guard.readHandoff, guard.purgeHandoffs];
      console.log(report.ok, record?.task.taskId, comparison.reviewBoundary, others.every(Boolean));`,
  });
  tool('typescript/bin/tsc', [], repo);
  expect(run(process.execPath, ['main.js'], { cwd: repo.path }).output).toBe('true TASK-001 CURRENT true\n');
  expect(
    run(process.execPath, ['-p', "require('continuation-guard/schema.json').title"], { cwd: repo.path }).stdout,
  ).toContain('sidecar');
});
