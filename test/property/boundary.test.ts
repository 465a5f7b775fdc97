import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareReview } from '../../dist/library/index.js';
import { POSIX } from '../support/process.ts';
import { feature, lines, OTHER, TASK } from '../support/pull.ts';
import { sidecar, sidecarPath } from '../support/records.ts';
import { executable, symlink } from '../support/repo.ts';

// The oracle shares nothing with the product: it lists both trees, and knows the valid sidecars by their text.

const COUNTS = [1, 2, 3];
const validTexts = (folder) => COUNTS.map((consumed) => Object.values(sidecar(folder, { consumed }))[0]);

const folder = fc.constantFrom(TASK, TASK, OTHER);
const file = fc.constantFrom('app.txt', 'readme.txt', 'lib/new.txt');
const metadataEdit = fc.record({
  kind: fc.constantFrom('update', 'update', 'update', 'delete'),
  folder,
  count: fc.constantFrom(...COUNTS),
});
const otherEdit = fc.oneof(
  fc.record({ kind: fc.constantFrom('break', ...(POSIX ? ['link sidecar'] : [])), folder }),
  fc.record({ kind: fc.constantFrom('edit', 'rename', ...(POSIX ? ['mode', 'link'] : [])), file, line: fc.nat(19) }),
);
const edit = fc.oneof({ arbitrary: metadataEdit, weight: 3 }, { arbitrary: otherEdit, weight: 2 });
const REBUILDS = ['same tree on an older base', 'rebase onto an older base', 'rewrite the base'];
const step = fc.record({
  how: fc.constantFrom('commit', 'commit', 'commit', 'amend', 'base', 'merge', 'merge ours', 'rebase', ...REBUILDS),
  edit,
});

function filesFor({ kind, folder, count, file, line }) {
  return {
    update: () => sidecar(folder, { consumed: count }),
    delete: () => ({ [sidecarPath(folder)]: null }),
    break: () => ({ [sidecarPath(folder)]: '{}' }),
    'link sidecar': () => ({ [sidecarPath(folder)]: symlink('task.md') }),
    edit: () => ({ [file]: lines({ [line]: 'edited' }) }),
    rename: () => ({ [file]: null, [`${file}.moved`]: lines() }),
    mode: () => ({ [file]: executable('hello\n') }),
    link: () => ({ [file]: symlink('elsewhere') }),
  }[kind]();
}

function rebuild(repo, how, files) {
  const forkPoint = repo.git('merge-base', 'main', 'HEAD');
  if (how === 'rewrite the base') {
    repo.git('switch', '--quiet', 'main');
    repo.commit(files, '--amend', '--message=rewritten');
    repo.git('switch', '--quiet', 'feature');
    if (repo.tryGit('rebase', '--onto', 'main', forkPoint).code !== 0) repo.git('rebase', '--abort');
  } else if (repo.tryGit('rev-parse', '--verify', `${forkPoint}^^`).code !== 0) repo.commit(files);
  else if (how === 'same tree on an older base') {
    repo.git('reset', '--soft', `${forkPoint}^`);
    repo.commit();
  } else if (repo.tryGit('rebase', '--onto', `${forkPoint}^`, forkPoint).code !== 0) repo.git('rebase', '--abort');
}

/** The files, sidecars aside, that a real `git merge` of a commit into a base gives, or undefined after a conflict. */
function mergedFiles(repo, base, commit) {
  repo.git('switch', '--quiet', '--detach', base);
  const isClean = repo.tryGit('merge', '--no-edit', '--no-ff', commit).code === 0;
  const files = repo
    .git('ls-tree', '-r', 'HEAD')
    .split('\n')
    .filter((line) => !line.endsWith(sidecarPath(TASK)));
  repo.git('reset', '--quiet', '--hard');
  repo.git('switch', '--quiet', 'feature');
  return isClean ? files : undefined;
}

/** The base has history to go back to. */
function start() {
  const repo = feature();
  for (const name of ['kept.txt', 'older.txt', 'debug.txt']) repo.commitOn('main', { [name]: `${name}\n` });
  repo.git('rebase', '--quiet', 'main');
  return repo;
}

function perform(repo, { how, edit }) {
  const files = filesFor(edit);
  if (how === 'commit') return repo.commit(files);
  if (how === 'amend') return repo.commit(files, '--amend');
  if (REBUILDS.includes(how)) return rebuild(repo, how, files);
  repo.commitOn('main', files);
  if (how === 'rebase' && repo.tryGit('rebase', 'main').code !== 0) repo.git('rebase', '--abort');
  // A conflict is committed as it stands.
  if (
    how.startsWith('merge') &&
    repo.tryGit('merge', '--no-edit', ...(how === 'merge' ? [] : ['-s', 'ours']), 'main').code !== 0
  )
    repo.commit();
}

function differingPaths(repo, reviewed) {
  const [before, after] = [reviewed, 'HEAD'].map((commit) => repo.git('ls-tree', '-r', commit).split('\n'));
  const differing = [
    ...before.filter((line) => !after.includes(line)),
    ...after.filter((line) => !before.includes(line)),
  ];
  return differing.map((line) => {
    const [mode, , id, path] = line.split(/\s/);
    const owner = [TASK, OTHER].find((name) => sidecarPath(name) === path);
    const isValid =
      owner !== undefined &&
      mode.startsWith('100') &&
      validTexts(owner).includes(`${repo.git('cat-file', 'blob', id)}\n`);
    return { owner, isValid };
  });
}

test("CURRENT is given never when anything but valid sidecars differs, and always when only the reviewed task's do", async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { maxLength: 1 }),
      fc.array(step, { minLength: 1, maxLength: 4 }),
      fc.boolean(),
      async (earlier, later, undoesBase) => {
        const repo = start();
        if (undoesBase) repo.commit({ 'debug.txt': null });
        for (const next of earlier) perform(repo, next);
        const reviewed = repo.head;
        for (const next of later) perform(repo, next);

        const result = await compareReview({
          cwd: repo.path,
          reviewed,
          head: 'HEAD',
          base: 'main',
          tasks: ['TASK-001'],
        });
        const isOnlyMetadata = differingPaths(repo, reviewed).every(({ owner, isValid }) => isValid && owner === TASK);
        const [then, now] = [reviewed, 'HEAD'].map((commit) => repo.git('merge-base', 'main', commit));
        if (!isOnlyMetadata) expect(result.reviewBoundary).not.toBe('CURRENT');
        else if (then === now) expect(result.reviewBoundary).toBe('CURRENT');

        // Whenever nothing is left to review, Git's own merge must give the same code for both commits.
        const isForward = repo.tryGit('merge-base', '--is-ancestor', then, now).code === 0;
        if (!isForward) expect(result.reviewBoundary).not.toBe('CURRENT');
        if (result.changeKind !== 'REWORK') {
          const head = repo.head;
          for (const base of new Set(isForward ? [now, 'main'] : ['main'])) {
            const [expected, actual] = [reviewed, head].map((commit) => mergedFiles(repo, base, commit));
            if (expected && actual) expect(actual).toEqual(expected);
          }
        }
        if (!isForward) seen.add(`${result.changeKind} on a base that did not move forward`);
        seen.add(result.changeKind);
      },
    ),
    { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 80) },
  );
  expect([...seen].sort()).toEqual([
    'BASE_UPDATE',
    'BASE_UPDATE on a base that did not move forward',
    'METADATA_ONLY',
    'NO_CHANGE',
    'REWORK',
    'REWORK on a base that did not move forward',
  ]);
});
