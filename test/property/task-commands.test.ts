import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as library from '../../dist/library/index.js';
import { budgetReset } from '../../src/rules/budget-reset.ts';
import { runRewritten } from '../../src/rules/run-rewritten.ts';
import { serialize } from '../../src/sidecar/serialize.ts';
import { validateSidecar } from '../../src/sidecar/validate.ts';
import { parseValidationBlock } from '../../src/tasks/task-document.ts';
import { CANARY, LEAK, mutator } from '../support/mutate.ts';
import { POSIX } from '../support/process.ts';
import { seeded } from '../support/random.ts';
import { FAKE_TOKEN } from '../support/records.ts';
import { Repo } from '../support/repo.ts';
import { BLANK, IDENTITY, walker } from '../support/steps.ts';
import { FOLDER, runIn, SIDECAR } from '../support/tasks.ts';

const SEED = 2027;

test.runIf(POSIX).each([1, 2, 3])(
  'random commands, with a commit after each, keep every promise (seed %i)',
  async (seed) => {
    const { int, pick } = seeded(SEED + seed);
    const repo = Repo.create({ code: 'good' });
    const options = { cwd: repo.path, output: 'ignore' };
    await library.createTask('Login', { ...options, checks: ['grep good code'] });
    repo.commit();

    const text = () =>
      pick(['plain', 'plain', 'plain', '- "a"\n設計', 'x '.repeat(512), 'x'.repeat(1025), '', FAKE_TOKEN]);
    const start = () => library.startTask(1, { ...options, retry: int(0, 2) === 0 });
    const verify = () => library.verifyTask(1, options);
    const finish = () => library.finishTask(1, options);
    const resolve = () => library.resolveTask(1, pick([{ blocker: 1 }, { decision: 1 }]), 'settled', options);
    const commands = [
      ...[start, start, verify, verify, finish, finish, resolve, resolve],
      ...[library.noteTask, library.blockTask, library.askTask, library.pauseTask, library.abandonTask].map(
        (write) => () => write(1, text(), options),
      ),
      () => library.startTask(1, { ...options, limit: int(1, 9) }),
    ];

    const bytes = () => existsSync(repo.at(SIDECAR)) && repo.read(SIDECAR);
    let budget = { consumed: 0, limit: 3 };
    const outcomes = new Set();
    for (let step = 0; step < 60; step++) {
      if (int(0, 9) === 0)
        repo.commit(pick([{ code: pick(['good', 'good too', 'bad']) }, { [`${FOLDER}/plan.md`]: `${step}` }]));
      const before = bytes();
      const outcome = await pick(commands)().catch((error) => error);
      outcomes.add(outcome.state ?? 'refused');
      if (outcome instanceof Error) {
        expect(outcome).toBeInstanceOf(library.Refusal);
        expect(bytes()).toBe(before);
        continue;
      }
      const { attempts } = runIn(repo);
      const { findings, sidecars } = await library.check({ cwd: repo.path });
      expect(sidecars).toMatchObject([{ status: 'valid' }]);
      expect(findings.map(({ code }) => code)).toEqual(attempts.limit > budget.limit ? ['budget-reset'] : []);
      expect(attempts.consumed).toBeGreaterThanOrEqual(budget.consumed);
      expect(attempts.consumed).toBeLessThanOrEqual(attempts.limit);
      budget = attempts;
      repo.commit();
    }
    expect(outcomes.size).toBeGreaterThan(3);
  },
);

test.each([
  ['20 runs', 0, ({ history }) => history.length === 20],
  ['64 KiB', 1000, (record) => serialize(record).length > 64_000],
])('steps past the limit of %s give valid records that no rule objects to', async (_name, longest, isAtLimit) => {
  const random = seeded(SEED);
  const padding = () => random.pick(['x', '\0']).repeat(random.int(0, longest));
  const { step } = walker(random, { padding, limit: 999 });
  let [previous, timesAtLimit] = [BLANK, 0];
  for (let count = 0; count < 1500; count++) {
    const { record, source } = await validateSidecar(serialize(step(previous)), IDENTITY);
    const subject = { record, source, previous: [previous], attemptLimit: 999 };
    expect([budgetReset, runRewritten].flatMap((rule) => rule.checkRecord(subject))).toEqual([]);
    timesAtLimit += Number(isAtLimit(record));
    previous = record;
  }
  expect(timesAtLimit).toBeGreaterThan(20);
});

test('a spoilt task.md gives whole lines of itself as commands, or a reason that does not quote it', () => {
  const { bytes } = mutator(SEED);
  const fence = '```';
  const original = `# T\n\n## Validation\n${fence}sh\n# why\na ${CANARY}\nb # optional\nc\n${fence}\n\n## Notes\n${fence}\nd\n${fence}\n`;
  const kinds = new Set();
  for (let round = 0; round < 5000; round++) {
    const spoilt = bytes(original);
    const { kind, required = [], problem = 'task.md' } = parseValidationBlock(spoilt);
    const lines = String(spoilt)
      .split(/[\r\n]/)
      .map((line) => line.trim());
    expect(required.filter((command) => !lines.includes(command) || /^$|^#|```|\0/.test(command))).toEqual([]);
    expect(new Set(required).size).toBe(required.length);
    expect(problem).toContain('task.md');
    expect(problem).not.toMatch(LEAK);
    kinds.add(kind);
  }
  expect(kinds).toEqual(new Set(['commands', 'unreadable']));
});
