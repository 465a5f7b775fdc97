import { expect, test } from 'vitest';
import { mergeSidecars } from '../../src/sidecar/merge-files.ts';
import { runsOf } from '../../src/sidecar/runs.ts';
import { serialize } from '../../src/sidecar/serialize.ts';
import { validateSidecar } from '../../src/sidecar/validate.ts';
import { LEAK, mutator } from '../support/mutate.ts';
import { POSIX } from '../support/process.ts';
import { seeded } from '../support/random.ts';
import { execution, record } from '../support/records.ts';
import { Repo } from '../support/repo.ts';
import { BLANK, IDENTITY, walker } from '../support/steps.ts';
import { SIDECAR, useMergeDriver } from '../support/tasks.ts';

const SEED = 2027;
const MARKERS = /^<{7} ours\n.*^={7}\n.*^>{7} theirs\n/ms;

const recordOf = async (bytes) => (await validateSidecar(Buffer.from(bytes), IDENTITY)).record;
const countOf = ({ latestExecution }) => latestExecution?.attempts.consumed ?? 0;
const textsOf = (value) => runsOf(value).flatMap((run) => [...run.progress, ...run.blockers, ...run.decisionsPending]);
const filesOf = (sides) => Object.fromEntries(Object.entries(sides).map(([side, value]) => [side, serialize(value)]));

/** Yields a base and two sides that each took some steps from it. */
function* divergences(count, options) {
  const { walk } = walker(seeded(SEED), { limit: 99, ...options });
  while (count > 0) {
    const base = walk(BLANK, 30);
    const [ours, theirs] = [walk(base, 4), walk(base, 4)];
    // Git runs no driver unless all three differ.
    if (new Set([base, ours, theirs].map((value) => String(serialize(value)))).size < 3) continue;
    count--;
    yield { base, ours, theirs };
  }
}

/** Every text is there once, unless a side resolved it, and every attempt is counted. */
function expectNothingLost(merged, { base, ours, theirs }) {
  const [before, ...sides] = [base, ours, theirs].map(textsOf);
  const isKept = (text) => !before.includes(text) || sides.every((side) => side.includes(text));
  expect(textsOf(merged).sort()).toEqual([...new Set(sides.flat())].filter(isKept).sort());
  const counts = [ours, theirs].map(countOf);
  expect(countOf(merged)).toBe(base.latestExecution ? counts[0] + counts[1] - countOf(base) : Math.max(...counts));
}

test('a merge is valid and loses nothing, or has markers and loses nothing once it is settled either way', async () => {
  let clean = 0;
  for (const sides of divergences(600)) {
    const files = filesOf(sides);
    const { bytes, conflict } = await mergeSidecars(files, IDENTITY);
    const swapped = await mergeSidecars({ ...files, ours: files.theirs, theirs: files.ours }, IDENTITY);
    expect(!swapped.conflict).toBe(!conflict);
    if (conflict) expect(String(bytes)).toMatch(MARKERS);
    else expectNothingLost(await recordOf(bytes), sides);
    clean += Number(!conflict);
    for (const side of ['ours', 'theirs']) {
      expectNothingLost(await recordOf((await mergeSidecars(files, IDENTITY, side)).bytes), sides);
    }
  }
  expect(clean).toBeGreaterThan(200);
  expect(clean).toBeLessThan(550);
});

test('a merge of large records makes room, and keeps every blocker and decision that it should', async () => {
  let shortened = 0;
  for (const sides of divergences(100, { padding: () => '\0'.repeat(500) })) {
    const { bytes, conflict, droppedRuns, droppedNotes } = await mergeSidecars(filesOf(sides), IDENTITY);
    if (conflict) continue;
    const open = ({ latestExecution: run }) => (run ? [...run.blockers, ...run.decisionsPending] : []);
    const added = [sides.ours, sides.theirs].flatMap(open).filter((text) => !open(sides.base).includes(text));
    expect(open(await recordOf(bytes))).toEqual(expect.arrayContaining(added));
    shortened += Number(droppedRuns + droppedNotes > 0);
  }
  expect(shortened).toBeGreaterThan(3);
});

test.runIf(POSIX).each(['merge', 'rebase', 'cherry-pick'])('so it is in git %s', async (command) => {
  const repo = useMergeDriver(Repo.create({ code: '' }));
  const root = repo.head;
  const codes = new Set();
  for (const sides of divergences(12)) {
    const commitOn = (parent, value) => {
      repo.git('switch', '--quiet', '--detach', parent);
      // A record with no run stands for no file, so that both sides add one.
      return repo.commit(value.latestExecution ? { [SIDECAR]: serialize(value) } : {});
    };
    const base = commitOn(root, sides.base);
    const theirs = commitOn(base, sides.theirs);
    commitOn(base, sides.ours);
    const { code } = repo.tryGit(command, theirs);
    codes.add(code);
    if (code === 0) {
      expectNothingLost(await recordOf(repo.git('show', `HEAD:${SIDECAR}`)), sides);
    } else {
      expect(repo.read(SIDECAR)).toMatch(MARKERS);
      repo.git(command, '--abort');
    }
  }
  expect(codes).toEqual(new Set([0, 1]));
});

test('spoilt inputs give a valid record or markers, and a reason that quotes nothing', async () => {
  const { json, pick } = mutator(SEED);
  const history = [execution({ runId: 'run_0', state: 'completed' })];
  const version = (fields) => record('TASK-001-login', { history, ...fields });
  const sides = { base: version(), ours: version({ consumed: 2 }), theirs: version({ blockers: ['PRIVATE'] }) };
  const outcomes = new Set();
  for (let round = 0; round < 1500; round++) {
    const spoilt = pick(Object.keys(sides));
    const files = { ...filesOf(sides), [spoilt]: json(sides[spoilt]) };
    const { bytes, conflict } = await mergeSidecars(files, IDENTITY);
    if (conflict)
      expect([bytes.toString('latin1'), conflict]).toEqual([
        expect.stringMatching(MARKERS),
        expect.not.stringMatching(LEAK),
      ]);
    else expect(await Promise.all([bytes, files.ours, files.theirs].map(recordOf))).not.toContain(undefined);
    outcomes.add(conflict);
  }
  // A clean merge, and a conflict for each of the three inputs.
  expect(outcomes.size).toBeGreaterThanOrEqual(4);
});
