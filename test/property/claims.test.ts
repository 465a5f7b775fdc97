import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../dist/library/index.js';
import { finish, onFeature, started, validations } from '../support/claims.ts';
import { POSIX } from '../support/process.ts';
import { executable, symlink } from '../support/repo.ts';

const FILES = {
  'app.txt': 'new\n',
  'lib/a b.txt': 'ab\n',
  'lib/設計.md': 'c\n',
  '.wep/notes.md': 'd\n',
  'plan.md': 'e\n',
};

/** Each of these changes the code in one of the smallest ways there are. */
const CHANGES = {
  byte: (path, text, at) => ({
    [path]: Buffer.from(text).map((byte, index) => (index === at % text.length ? byte ^ 1 : byte)),
  }),
  append: (path, text) => ({ [path]: `${text}\n` }),
  rename: (path, text) => ({ [path]: null, [`${path}x`]: text }),
  delete: (path) => ({ [path]: null }),
  'empty file': (path) => ({ [`${path}.new`]: '' }),
  ...(POSIX && {
    mode: (path, text) => ({ [path]: executable(text) }),
    symlink: (path, text) => ({ [path]: symlink(text) }),
  }),
};

test('any change to the code makes a claim stale, none to the documents does, and the three trees agree', async () => {
  const repo = onFeature().write(FILES);
  const task = await started(repo);
  const code = { ...FILES, [`${task.folder}/script.sh`]: 'f\n', [`${task.folder}/sub/plan.md`]: 'g\n' };
  await finish(repo.write(code), task);
  const verified = repo.commit();
  const documents = ['plan.md', 'context.md'].map((name) => `${task.folder}/${name}`);
  const seen = new Set();

  const change = fc.record({
    how: fc.constantFrom(...Object.keys(CHANGES)),
    path: fc.constantFrom(...Object.keys(code)),
    at: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(fc.option(change, { freq: 6 }), fc.subarray(documents), async (edit, ticked) => {
      repo.git('reset', '--quiet', '--hard', verified);
      repo.write(Object.fromEntries(ticked.map((path) => [path, 'ticked\n'])));
      if (edit) repo.write(CHANGES[edit.how](edit.path, code[edit.path], edit.at));
      const verdict = async (options) => validations(await check({ cwd: repo.path, since: 'main', ...options }))[0];

      const inWorkingTree = await verdict();
      repo.stage();
      const inIndex = await verdict({ staged: true });
      const inCommit = await verdict({ ref: repo.commit() });
      expect([inWorkingTree, inIndex, inCommit]).toEqual(Array(3).fill(edit ? 'stale' : 'current'));
      seen.add(edit?.how ?? 'none');
    }),
    { seed: 20270104, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) },
  );
  expect(seen).toEqual(new Set([...Object.keys(CHANGES), 'none']));
});
