import { expect } from 'vitest';
import { CLI } from './process.ts';
import { folderPath, sidecarPath } from './records.ts';
import { Repo } from './repo.ts';

export const FOLDER = folderPath('TASK-001-login');
export const SIDECAR = sidecarPath('TASK-001-login');

/** Runs a `task` command that must succeed. */
export function must(repo, ...args) {
  const result = repo.guard('task', ...args);
  expect(result.code, result.output).toBe(0);
  return result;
}

/** Makes and starts TASK-001 with these validation commands, and commits it. */
export function started(checks = [], repo = Repo.create({ code: 'one\n' })) {
  must(repo, 'create', 'Login', ...checks.flatMap((check) => ['--check', check]));
  must(repo, 'start', '1', '--json');
  repo.commit();
  return repo;
}

export const recordIn = (repo) => JSON.parse(repo.read(SIDECAR));
export const runIn = (repo) => recordIn(repo).latestExecution;
export const briefIn = (repo) => repo.guard('task', 'brief', '1', '--json').json.tasks[0];

/** The command must stop with one line that names the cause, and must change nothing under `.wep`. */
export function expectRefused(repo, args, cause, code = 1) {
  const before = repo.state('.wep');
  const result = repo.guard('task', ...args);
  expect([result.code, result.stdout, result.stderr]).toEqual([code, '', expect.stringContaining(cause)]);
  expect(result.stderr.match(/^continuation-guard: /gm)).toHaveLength(1);
  expect(repo.state('.wep')).toEqual(before);
  return result;
}

/** Makes Git merge sidecars through the built CLI, without `install`. */
export function useMergeDriver(repo) {
  repo.git('config', 'merge.sidecar.driver', `'${process.execPath}' '${CLI}' hook merge-driver %O %A %B %P`);
  return repo.write({ '.git/info/attributes': 'continuation.json merge=sidecar\n' });
}
