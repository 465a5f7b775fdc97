import { onTestFinished } from 'vitest';
import { Hub } from './github/hub.ts';
import { sidecar, sidecarPath, task } from './records.ts';
import { Repo } from './repo.ts';

export const TASK = 'TASK-001-login';
export const OTHER = 'TASK-002-search';
export const SIDECAR = sidecarPath(TASK);

export const lines = (edits = {}) =>
  Array.from({ length: 20 }, (_, line) => `${edits[line] ?? `line ${line}`}\n`).join('');
export const update = (consumed = 2) => sidecar(TASK, { consumed });

/** `main` has some code and one task. `feature`, which is checked out, changes the code and adds a task. */
export function feature({ base = {}, change = {}, options, prepare } = {}) {
  const repo = Repo.create({ 'app.txt': lines(), 'readme.txt': 'hello\n', ...task(OTHER), ...base }, { options });
  repo.branch('feature').commit({ 'app.txt': lines({ 2: 'feature' }), ...task(TASK), ...change });
  prepare?.(repo);
  return repo;
}

export async function hosted(repo = feature()) {
  const hub = await Hub.serving(repo);
  onTestFinished(() => hub.close());
  return { repo, hub };
}

/** A pull request that alice has approved. */
export async function approved(repo) {
  const { hub } = await hosted(repo);
  return { repo: hub.repo, hub, reviewed: hub.repo.head, approval: hub.approve('alice') };
}
