import { mkdirSync } from 'node:fs';
import { expect } from 'vitest';
import { lines, OTHER, SIDECAR, TASK, update } from './pull.ts';
import { folderPath, sidecar, sidecarPath, task } from './records.ts';

const moveBase = (repo, files = { 'readme.txt': 'newer\n' }) => repo.commitOn('main', files);
const merge = (repo, ...options) => repo.git('merge', '--quiet', '--no-edit', ...options, 'main');

function mergeByHand(repo, files) {
  repo.tryGit('merge', '--no-commit', 'main');
  repo.commit(files);
}

function pointSubmodule(repo, digit) {
  repo.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},sub`);
  repo.git('commit', '--quiet', '--message=point');
  mkdirSync(repo.at('sub'), { recursive: true });
}

/** The commit that the comparison makes of a tree, whose ID anyone can work out. */
function standIn(repo, commit, ...parent) {
  const identity = Object.entries({ NAME: 'continuation-guard', EMAIL: 'none@example.invalid', DATE: '@0 +0000' });
  const env = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => identity.map(([key, value]) => [`GIT_${role}_${key}`, value])),
  );
  return repo.tryGit('commit-tree', '-m', 'stand-in', ...parent, `${commit}^{tree}`, { env }).stdout.trim();
}

/**
 * What can happen to `feature()` after a review, with the labels (status, boundary, metadata, kind) and the
 * files to review that it must give. The CLI and the action are both held to this list.
 */
export const HISTORIES = [
  { name: 'nothing', labels: 'CURRENT CURRENT UNCHANGED NO_CHANGE', after: () => {} },
  {
    name: 'sidecar updated',
    labels: 'NEWER_CHANGES CURRENT ADVANCED METADATA_ONLY',
    after: (repo) => repo.commit(update()),
  },
  {
    name: 'sidecar updated, amended and force-pushed',
    labels: 'DIVERGED CURRENT ADVANCED METADATA_ONLY',
    after: (repo) => repo.commit(update(), '--amend'),
  },
  {
    name: 'sidecar and code',
    labels: 'NEWER_CHANGES NEWER_CHANGES ADVANCED REWORK',
    files: ['app.txt'],
    after: (repo) => repo.commit({ ...update(), 'app.txt': lines({ 2: ' feature' }) }),
  },
  {
    name: 'a submodule conflict resolved by hand',
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: ['sub'],
    prepare: (repo) => {
      repo.git('switch', '--quiet', 'main');
      pointSubmodule(repo, '1');
      repo.git('switch', '--quiet', 'feature');
      merge(repo);
      pointSubmodule(repo, '2');
    },
    after: (repo) => {
      repo.git('switch', '--quiet', 'main');
      pointSubmodule(repo, '3');
      repo.git('switch', '--quiet', 'feature');
      repo.tryGit('merge', '--no-commit', 'main');
      pointSubmodule(repo, '4');
    },
  },
  {
    name: "a base update, and a new file named like one that Git's merge sets aside",
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: [expect.stringMatching(/^unread~/)],
    after: (repo) => {
      const ours = standIn(repo, 'HEAD', '-p', standIn(repo, 'main'));
      moveBase(repo);
      merge(repo);
      repo.commit({ [`unread~${ours}`]: 'unread\n' });
    },
  },
  {
    name: 'valid sidecar made invalid',
    labels: 'NEWER_CHANGES NEWER_CHANGES REMOVED REWORK',
    files: [SIDECAR],
    after: (repo) => repo.commit({ [SIDECAR]: '{}' }),
  },
  {
    name: 'invalid sidecar repaired',
    labels: 'NEWER_CHANGES NEWER_CHANGES CREATED REWORK',
    files: [SIDECAR],
    change: { [SIDECAR]: '{}' },
    after: (repo) => repo.commit(update()),
  },
  {
    name: 'sidecar created',
    labels: 'NEWER_CHANGES CURRENT CREATED METADATA_ONLY',
    change: { [SIDECAR]: null },
    after: (repo) => repo.commit(update()),
  },
  {
    name: 'sidecar deleted',
    labels: 'NEWER_CHANGES CURRENT REMOVED METADATA_ONLY',
    after: (repo) => repo.commit({ [SIDECAR]: null }),
  },
  {
    name: "another task's sidecar updated",
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: [sidecarPath(OTHER)],
    after: (repo) => repo.commit(sidecar(OTHER, { consumed: 2 })),
  },
  {
    name: 'a new task folder with only a sidecar',
    labels: 'NEWER_CHANGES NEWER_CHANGES ADVANCED REWORK',
    files: [sidecarPath('TASK-003')],
    change: { [folderPath(TASK)]: null },
    after: (repo) => repo.commit({ ...sidecar('TASK-003'), ...sidecar(OTHER, { consumed: 2 }) }),
  },
  {
    name: 'an excluded sidecar updated',
    labels: 'NEWER_CHANGES NEWER_CHANGES ABSENT REWORK',
    files: [SIDECAR],
    change: { '.continuation-guard.json': `{"exclude":["${folderPath(TASK)}"]}` },
    after: (repo) => repo.commit(update()),
  },
  {
    name: 'the base moved, and the branch did not',
    labels: 'NEWER_CHANGES CURRENT ADVANCED METADATA_ONLY',
    after: (repo) => [moveBase(repo), repo.commit(update())],
  },
  {
    name: '"Update branch"',
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED BASE_UPDATE',
    after: (repo) => [moveBase(repo), merge(repo)],
  },
  {
    name: '"Update branch" twice, with an edit to the same file',
    labels: 'NEWER_CHANGES NEWER_CHANGES ADVANCED BASE_UPDATE',
    after: (repo) => [
      moveBase(repo),
      merge(repo),
      moveBase(repo, { 'app.txt': lines({ 15: 'base' }) }),
      merge(repo),
      repo.commit(update()),
    ],
  },
  {
    name: 'clean rebase',
    labels: 'DIVERGED DIVERGED UNCHANGED BASE_UPDATE',
    after: (repo) => [moveBase(repo), repo.git('rebase', '--quiet', 'main')],
  },
  {
    name: 'rebase over a rename of the changed file',
    labels: 'DIVERGED DIVERGED UNCHANGED BASE_UPDATE',
    after: (repo) => [
      moveBase(repo, { 'app.txt': null, 'moved.txt': lines({ 18: 'base' }) }),
      repo.git('rebase', '--quiet', 'main'),
    ],
  },
  {
    name: 'the same tree on an older commit, which no longer deletes what the base gained',
    labels: 'CURRENT DIVERGED UNCHANGED REWORK',
    files: ['debug.py'],
    prepare: (repo) => [moveBase(repo, { 'debug.py': 'debug\n' }), merge(repo), repo.commit({ 'debug.py': null })],
    after: (repo) => [repo.git('reset', '--soft', 'main^'), repo.commit()],
  },
  {
    name: 'a rebase onto an older commit',
    labels: 'DIVERGED DIVERGED UNCHANGED BASE_UPDATE',
    prepare: (repo) => [moveBase(repo), repo.git('rebase', '--quiet', 'main')],
    after: (repo) => repo.git('rebase', '--quiet', '--onto', 'main^', 'main'),
  },
  {
    name: 'the configuration stops excluding a sidecar that did not change',
    labels: 'NEWER_CHANGES NEWER_CHANGES CREATED REWORK',
    files: ['.continuation-guard.json'],
    change: { '.continuation-guard.json': `{"exclude":["${folderPath(TASK)}"]}` },
    after: (repo) => repo.commit({ '.continuation-guard.json': '{}' }),
  },
  {
    name: 'a conflict in a sidecar that was broken when it was reviewed',
    labels: 'NEWER_CHANGES NEWER_CHANGES CREATED REWORK',
    files: [SIDECAR],
    base: task(TASK),
    change: { [SIDECAR]: '{}' },
    after: (repo) => [moveBase(repo, update(3)), mergeByHand(repo, update(4))],
  },
  {
    name: 'a conflict in a sidecar that was excluded, and so not validated, when it was reviewed',
    labels: 'NEWER_CHANGES NEWER_CHANGES CREATED REWORK',
    files: [SIDECAR],
    base: { ...task(TASK), '.continuation-guard.json': `{"exclude":["${folderPath(TASK)}"]}` },
    change: update(2),
    after: (repo) => [moveBase(repo, { ...update(3), '.continuation-guard.json': '{}' }), mergeByHand(repo, update(2))],
  },
  {
    name: 'git merge -s ours',
    labels: 'CURRENT NEWER_CHANGES UNCHANGED REWORK',
    files: ['readme.txt'],
    after: (repo) => [moveBase(repo), merge(repo, '--strategy=ours')],
  },
  {
    name: 'a merge with an extra edit',
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: ['extra.txt'],
    after: (repo) => [moveBase(repo), mergeByHand(repo, { 'extra.txt': 'smuggled\n' })],
  },
  {
    name: 'a conflict resolved by hand',
    labels: 'CURRENT NEWER_CHANGES UNCHANGED REWORK',
    files: ['app.txt'],
    after: (repo) => [
      moveBase(repo, { 'app.txt': lines({ 2: 'base' }) }),
      mergeByHand(repo, { 'app.txt': lines({ 2: 'feature' }) }),
    ],
  },
  {
    name: 'a conflict that a union merge attribute would hide',
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: ['app.txt'],
    base: { '.gitattributes': '*.txt merge=union\n' },
    after: (repo) => [moveBase(repo, { 'app.txt': lines({ 2: 'base' }) }), merge(repo)],
  },
  {
    name: 'a conflict between a file and a folder',
    labels: 'NEWER_CHANGES NEWER_CHANGES UNCHANGED REWORK',
    files: ['thing'],
    change: { thing: 'file\n' },
    after: (repo) => [moveBase(repo, { 'thing/inside': 'folder\n' }), repo.commit({ thing: null }), merge(repo)],
  },
  {
    name: 'a conflict in the sidecar alone',
    labels: 'NEWER_CHANGES NEWER_CHANGES ADVANCED BASE_UPDATE',
    base: task(TASK),
    change: update(2),
    after: (repo) => [moveBase(repo, { ...update(3), 'readme.txt': 'newer\n' }), mergeByHand(repo, update(4))],
  },
  {
    name: 'a conflict in the sidecar, committed with its markers',
    labels: 'NEWER_CHANGES NEWER_CHANGES ABSENT REWORK',
    files: [SIDECAR],
    base: task(TASK),
    change: update(2),
    after: (repo) => [moveBase(repo, update(3)), mergeByHand(repo, {})],
  },
];

/** Leaves `feature` and `main` with two merge bases. */
export function crissCross(repo) {
  const tip = repo.head;
  moveBase(repo);
  merge(repo);
  repo.git('switch', '--quiet', 'main');
  repo.git('merge', '--quiet', '--no-edit', tip);
  repo.git('switch', '--quiet', 'feature');
}
