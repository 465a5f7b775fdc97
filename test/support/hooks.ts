import assert from 'node:assert/strict';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { HOOKS, mustRun, PROJECT, temporary } from './process.ts';
import { sidecar, sidecarPath, task } from './records.ts';
import { Folder, Repo } from './repo.ts';
import { which } from './which.ts';

export const A = 'TASK-001-a';
export const BROKEN = { [sidecarPath(A)]: '{' };

/** Whether this Git runs hooks that its configuration names, which it does from 2.54 on. */
export const HAS_CONFIGURED_HOOKS =
  mustRun('git', ['version']).localeCompare('git version 2.54', 'en', { numeric: true }) >= 0;

export const commit = (repo, ...options) => repo.tryGit('commit', '--quiet', '--message=change', ...options);

/** A repository whose core.hooksPath is this package's `hooks` folder. */
export function hooked(files, options) {
  const repo = Repo.create(files, options);
  repo.git('config', 'core.hooksPath', HOOKS);
  return repo;
}

/** Gives a repository an `origin` that has its present branch. */
export function publish(repo) {
  const format = repo.git('rev-parse', '--show-object-format');
  const origin = Repo.create(undefined, { options: ['--bare', `--object-format=${format}`] });
  repo.git('remote', 'add', 'origin', origin.path);
  repo.git('push', '--quiet', '--no-verify', '--set-upstream', 'origin', 'HEAD');
  return origin;
}

/** The PATH of a desktop client: Git and a shell, and no Node. */
export function withoutNode() {
  const folder = new Folder();
  for (const name of ['git', 'sh', 'cat', 'awk', 'cp', 'rm']) symlinkSync(which(name), folder.at(name));
  return { env: { PATH: folder.path } };
}

/** A broken sidecar is refused, and its repair is committed. */
export function expectGuarded(repo) {
  const refusal = commit(repo.stage(BROKEN));
  assert(refusal.code === 1 && refusal.output.includes('[syntax]'), `It was not refused:\n${refusal.output}`);
  const { code, output } = commit(repo.stage(sidecar(A, { consumed: 2, progress: [repo.head] })));
  assert.equal(code, 0, output);
}

/** Runs a script from this project's node_modules in a repository. */
export const tool = (path, args, repo, env) =>
  mustRun(process.execPath, [join(PROJECT, 'node_modules', path), ...args], { cwd: repo.path, env });

export function withHusky(files) {
  const repo = Repo.create({ ...task(A), ...files });
  tool('husky/bin.js', [], repo);
  return repo;
}

export function withHooksPath(path, files) {
  const repo = Repo.create({ ...task(A), ...files });
  repo.git('config', 'core.hooksPath', path);
  return repo;
}

/** Makes any Git behave like one before 2.54, which ignores the fallback hooks that `install` registers. */
export function withoutFallback(repo) {
  repo.git('config', '--remove-section', 'include');
  return repo;
}

/** A linked worktree on a new branch, with no node_modules. */
export function addWorktree(repo, ...start) {
  const worktree = new Repo(temporary('worktree-'));
  repo.git('worktree', 'add', '--quiet', worktree.path, ...start);
  return worktree;
}

/** Puts the package where npm would. */
export function addDependency(repo, folder = 'node_modules/continuation-guard') {
  for (const name of ['dist/cli', 'hooks']) cpSync(join(PROJECT, name), repo.at(folder, name), { recursive: true });
  return repo;
}

export function isOnPath(name) {
  try {
    return !!which(name);
  } catch {
    return false;
  }
}
