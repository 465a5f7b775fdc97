import { describe, expect, test } from 'vitest';
import { readInBatches } from '../../src/files/tree.ts';
import { affectedBy } from '../../src/tasks/changes.ts';
import { Layout } from '../../src/tasks/layout.ts';
import * as paths from '../../src/tasks/paths.ts';
import { blockedByPolicy, isBlocked } from '../../src/tasks/policy.ts';

const A = '.wep/tasks/TASK-1-a';
const file = (path, kind = 'file') => ({ path, kind, id: path });

describe('which paths are ours', () => {
  test('a path lies in each task around it, and IDs match whole', () => {
    expect(paths.tasksAround(`web/${A}/demo/.wep/tasks/TASK-10/x`).map(({ root, taskId }) => [root, taskId])).toEqual([
      ['web/', 'TASK-1'],
      [`web/${A}/demo/`, 'TASK-10'],
    ]);
    expect(['x.wep/tasks/TASK-1/a', '.wep/tasks/TASK-1a/a', '.wep/tasks/task-1/a'].flatMap(paths.tasksAround)).toEqual(
      [],
    );
  });

  test.each([
    ['continuation.json', true, false],
    ['plan.md', true, false],
    ['notes.md', false, false],
    ['sub/plan.md', false, false],
    ['continuation.json.orig', false, true],
    ['continuation_BACKUP_12.json', false, true],
    ['.continuation.json.swp', false, true],
  ])('%s in a task folder', (name, isTaskFile, isCopy) => {
    expect([paths.isTaskFile(`${A}/${name}`), paths.isSidecarCopy(`${A}/${name}`)]).toEqual([isTaskFile, isCopy]);
  });

  test('the pathspecs around a change are narrow, unless it can affect any sidecar', () => {
    const around = (path) => paths.pathspecsAround([{ path }]);
    expect(around(`${A}/plan.md`)).toEqual([
      '.wep/tasks/TASK-1*',
      '.wep/policy.json*',
      '.wep/config.json*',
      '.continuation-guard.json*',
    ]);
    for (const path of [
      '.continuation-guard.json',
      'web/.wep/policy.json',
      'a/Continuation.json',
      `[x]/${A}/plan.md`,
    ]) {
      expect(around(path)).toBe(paths.RECORD_PATHSPECS);
    }
  });
});

test('a layout gives each candidate its role', () => {
  const entries = [`${A}/continuation.json`, `${A}/old/continuation.json`, 'x/continuation.json'].map((path) =>
    file(path),
  );
  const layout = new Layout([...entries, file('.wep/tasks/TASK-1-b', 'symlink'), file('web/.wep/policy.json/x')]);
  expect(layout.candidates.map(({ role }) => role)).toEqual(['sidecar', 'misplaced', 'elsewhere', 'link']);
  expect(layout.foldersOf({ root: '', taskId: 'TASK-1' })).toHaveLength(2);
  expect(layout.policyFiles.get('web/').kind).toBe('folder');
});

test('in a merge, a sidecar is affected only by what differs from every parent', () => {
  const plan = file(`${A}/plan.md`);
  const layout = new Layout([plan]);
  const edit = [{ path: plan.path, before: plan, after: plan }];
  const isAffected = (perParent) => affectedBy(perParent, layout)(`${A}/continuation.json`, layout.folders.get(A));
  expect([isAffected([edit]), isAffected([edit, edit]), isAffected([edit, []])]).toEqual([true, true, false]);
});

describe('the policy', () => {
  test.each([
    ['keys/', 'a/keys/b', 'a/monkeys/b'],
    ['*.pem', 'a/b.pem/c', 'a/b.pemx'],
    ['.env.*', 'a/.env.local', 'a/.env'],
    ['a/b', 'a/b', 'x/a/b'],
  ])('%s blocks %s and not %s', (pattern, blocked, free) => {
    expect([isBlocked([pattern], blocked), isBlocked([pattern], free)]).toEqual([true, false]);
  });

  test('the nearest one decides', () => {
    const policies = new Map([
      ['', { patterns: ['a'] }],
      ['web/', { patterns: ['b'] }],
    ]);
    const blocked = ['x/a', 'x/b', 'web/a', 'web/x/b'].filter((path) => blockedByPolicy(policies, path));
    expect(blocked).toEqual(['x/a', 'web/x/b']);
  });
});

test('each item gets its own files, wherever the batches of contents end', async () => {
  const items = [[], ['a', 'b', 'c'], [], ['d'], ['e', 'f'], []].map((names) => names.map((name) => file(name)));
  for (const size of [1, 2, 4, 9]) {
    const tree = {
      async *read(requests) {
        for (let at = 0; at < requests.length; at += size)
          yield requests.slice(at, at + size).map(({ entry }) => entry.path);
      },
    };
    const seen = [];
    for await (const batch of readInBatches(tree, items, (entries) => entries.map((entry) => ({ entry })))) {
      seen.push(...batch.map(({ item, contents }) => item.map((entry) => contents.get(entry)).join('')));
    }
    expect(seen).toEqual(['', 'abc', '', 'd', 'ef', '']);
  }
});
