// The command that install registers. Whatever goes wrong, it never leaves our side without conflict markers.
import { describe, expect, test } from 'vitest';
import { A, addWorktree, withoutNode } from '../support/hooks.ts';
import { POSIX } from '../support/process.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { Repo } from '../support/repo.ts';

const CLI = '.git/continuation-guard/package/dist/cli/index.js';
const OURS = 'process.argv.at(-3)';

/** Two branches whose notes are in conflict as text. */
function diverged() {
  const repo = Repo.create(task(A)).branch('feature');
  repo.commit(sidecar(A, { progress: ['our note'] }));
  repo.commitOn('main', sidecar(A, { progress: ['their note'] }));
  repo.guard('install');
  return repo;
}

function expectTextConflict(repo, options = {}) {
  expect(repo.tryGit('merge', 'main', options).code).toBe(1);
  expect(repo.read(sidecarPath(A))).toMatch(/^<{7} ours\n.*our note.*^={7}\n.*their note.*^>{7} theirs\n/ms);
  expect(repo.git('status', '--short')).toBe(`UU ${sidecarPath(A)}`);
}

test('it applies to sidecars under any root, and to no other file, until uninstall', () => {
  const repo = diverged();
  const paths = [sidecarPath(A), `web/${sidecarPath(A)}`, 'docs/continuation.json'];
  const drivers = (place) => place.git('check-attr', 'merge', ...paths).match(/\S+$/gm);
  expect(drivers(addWorktree(repo))).toEqual(['continuation-guard', 'continuation-guard', 'unspecified']);
  repo.guard('uninstall');
  expect(drivers(repo)).toEqual(Array(3).fill('unspecified'));
  expect(repo.read('.git/config')).not.toContain('continuation-guard');
});

test("the user's own attributes survive, with a byte order mark and no last line break", () => {
  const own = '\uFEFF*.txt merge=union\r\n*.md merge=union';
  const repo = Repo.create().write({ '.git/info/attributes': own });
  repo.guard('install');
  expect(repo.git('check-attr', 'merge', 'a.txt', sidecarPath(A))).toMatch(/union\n.*continuation-guard$/);
  repo.guard('uninstall');
  expect(repo.read('.git/info/attributes')).toBe(own);
});

test.each(['merge', 'rebase'])('git %s keeps the notes of both sides, also in a linked worktree', (command) => {
  const worktree = addWorktree(diverged());
  expect(worktree.tryGit(command, 'main').code).toBe(0);
  const { progress } = JSON.parse(worktree.read(sidecarPath(A))).latestExecution;
  expect(progress.sort()).toEqual(['our note', 'their note']);
  expect(worktree.git('status', '--short')).toBe('');
});

test("a real conflict keeps the tool's markers, under a root with a quote in its name", () => {
  const path = `it's a root/${sidecarPath(A)}`;
  const valid = (progress) => sidecar(A, { progress })[sidecarPath(A)];
  const repo = Repo.create({ [path]: valid([]) }).branch('feature');
  repo.commit({ [path]: valid(['our note']) });
  repo.commitOn('main', { [path]: '{"their note"' });
  repo.guard('install');
  expect(repo.tryGit('merge', 'main')).toMatchObject({ code: 1, stderr: expect.stringContaining('is in conflict') });
  expect(repo.read(path).match(/^[<>]{7}/gm)).toEqual(['<<<<<<<', '>>>>>>>']);
  expect(repo.git('status', '--short')).toBe(`UU "${path}"`);
});

describe('it merges as text', () => {
  test.each([
    ['is gone', { '.git/continuation-guard': null }],
    ['crashes', { [CLI]: 'throw new Error()' }],
    ['crashes while it writes', { [CLI]: `require('fs').writeFileSync(${OURS}, '{'); throw new Error()` }],
    ['is killed', { [CLI]: "process.kill(process.pid, 'SIGKILL')" }],
  ])('when the tool %s', (_name, damage) => expectTextConflict(diverged().write(damage)));

  test.runIf(POSIX)('when Node is gone', () => expectTextConflict(diverged(), withoutNode()));
});
