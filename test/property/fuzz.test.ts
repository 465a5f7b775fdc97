import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as library from '../../dist/library/index.js';
import { assertInside, fuzzSidecars } from '../support/fuzz.ts';
import { CANARY, LEAK, mutator } from '../support/mutate.ts';
import { POSIX } from '../support/process.ts';
import { feature, update } from '../support/pull.ts';
import { sidecar, task } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';
import { replaceInGit } from '../support/spy.ts';

const SEED = 2027;

/** Each call must give a result or a refusal of ours, and some must be refused. Returns what the refusals said. */
async function refusalsOf(rounds, call) {
  const messages = [];
  for (let round = 0; round < rounds; round++) {
    await call(round).catch((error) => {
      if (!(error instanceof library.GuardError)) throw error;
      messages.push(error.message);
    });
  }
  expect(messages).not.toEqual([]);
  return messages.join('\n');
}

async function expectNoCrashOrLeak(rounds, call) {
  expect(await refusalsOf(rounds, call)).not.toMatch(LEAK);
}

test('sidecars get the right status, a reason, a position in the file, and are never quoted', () => {
  expect(new Set(fuzzSidecars(Repo.create(), SEED, 2000))).toEqual(new Set(['valid', 'invalid', 'unsupported']));
});

test('policies', () => {
  const { json } = mutator(SEED);
  const roots = Array.from({ length: 300 }, (_, index) => `root${index}/`);
  const policies = Object.fromEntries(
    roots.map((root) => [`${root}.wep/policy.json`, json({ blockedReadPatterns: ['*.pem', CANARY], other: CANARY })]),
  );
  const report = Repo.create()
    .write(Object.assign({}, policies, ...roots.map((root) => sidecar('TASK-1', { root }))))
    .check();
  expect(new Set(report.sidecars.map(({ status }) => status))).toEqual(new Set(['valid', 'error']));
  expect(JSON.stringify(report)).not.toMatch(LEAK);
  for (const found of report.findings) if (found.code === 'unusable-policy') assertInside(policies[found.path], found);
});

test('the configuration', async () => {
  const { json } = mutator(SEED);
  const repo = Repo.create(task('TASK-1'));
  await expectNoCrashOrLeak(80, () => {
    repo.write({ '.continuation-guard.json': json({ exclude: [`{a,${CANARY}}/[x]/**`], rules: { secret: 'off' } }) });
    return library.check({ cwd: repo.path });
  });
});

describe.runIf(POSIX)('spoilt output of Git', () => {
  const spoil = `srand $ENV{SEED}; $_ = <STDIN>; substr($_, rand length, (1, 9, 1e6)[rand 3]) = ("", "\\0", "\\n", " ", "x")[rand 5]; print`;

  /** One file keeps this head from CURRENT, so output that loses that file would give a wrong answer. */
  function reworked() {
    const repo = feature();
    const reviewed = repo.head;
    repo.commitOn('main', { 'readme.txt': 'newer\n' });
    repo.git('merge', '--quiet', '--no-edit', '--strategy=ours', 'main');
    return { repo: repo.stage(update()), reviewed };
  }

  const COMMANDS = [
    'rev-parse',
    'status',
    'ls-files',
    'diff-index',
    'diff-tree',
    'cat-file',
    'merge-base',
    'merge-tree',
  ];

  test.each(COMMANDS)('git %s', async (command) => {
    const { repo, reviewed } = reworked();
    const compare = (options) => library.compareReview({ cwd: repo.path, reviewed, base: 'main', ...options });
    expect(await compare()).toMatchObject({ reviewBoundary: 'NEWER_CHANGES', filesToReview: ['readme.txt'] });
    expect((await compare({ base: 'main^' })).reviewBoundary).toBe('CURRENT');

    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('PATH', replaceInGit(command, `"$real" "$@" | perl -0777 -e '${spoil}'`).PATH);
    await expectNoCrashOrLeak(20, async (round) => {
      vi.stubEnv('SEED', String(SEED + (round >> 1)));
      if (round % 2) expect((await compare()).reviewBoundary).not.toBe('CURRENT');
      else expect(JSON.stringify(await library.check({ cwd: repo.path }))).not.toMatch(LEAK);
    });
  });
});

test("pre-push's stdin", () => {
  const { bytes } = mutator(SEED);
  const repo = feature();
  const line = `refs/heads/feature ${repo.head} refs/heads/feature ${repo.git('rev-parse', 'main')}\n`;
  for (let round = 0; round < 25; round++) {
    const { code, output } = repo.guard('hook', 'pre-push', 'origin', { input: bytes(line + line) });
    expect(`${code} ${output}`).toMatch(/^0 $|^2 continuation-guard: (Line \d+ of stdin|git cat-file failed).*\n$/);
  }
});

describe('local records', () => {
  const { json, bytes } = mutator(SEED);
  const settings = { '.embraion/project.yaml': 'framework:\n  version: 1.2\n', '.embraion/knowledge.yaml': '' };
  const checkpoint = { taskId: 't', phase: 'planning' };

  test('a checkpoint', async () => {
    const folder = new Folder().write(settings);
    const record = await library.createCheckpoint('cp', { ...checkpoint, cwd: folder.path });
    // A refusal may name the checkpoint's paths, as the result does.
    await refusalsOf(80, () => {
      folder.write({ '.embraion/state/checkpoints/cp.json': json(record) });
      return library.resumeCheckpoint('cp', { cwd: folder.path });
    });
  });

  test('what a checkpoint is made from', async () => {
    const folder = new Folder();
    const files = {
      '.embraion/project.yaml': () => bytes(`a: &x [${CANARY}]\nb: *x\n<<: {c: 1}\nframework: {version: 1.2}\n`),
      '.embraion/state/runs/r.json': () => json({ 'run-id': 'r', validation: [], notes: CANARY }),
    };
    await expectNoCrashOrLeak(160, (round) => {
      const [path, spoilt] = Object.entries(files)[round % 2];
      folder.write({ ...settings, [path]: spoilt() });
      return library.createCheckpoint(`cp${round}`, { ...checkpoint, cwd: folder.path, runId: 'r' });
    });
  });

  test('a handoff, its steps and the workflow state', async () => {
    const folder = new Folder();
    const fields = { parentSessionId: 'p', parentClId: 'c', currentPhase: 'p', contextSummary: CANARY };
    const options = { ...fields, nextAction: CANARY, sessionId: 's', cwd: folder.path };
    const { path, record } = await library.writeHandoff(options);
    await expectNoCrashOrLeak(300, async () => {
      folder.write({
        [path]: json(record),
        '.claude-tdd-pro/workflow-state.json': json({ _concurrent: true, sessions: { p: { note: CANARY } } }),
        'steps.json': json([{ step_id: 'a', completed_at: 'now', summary: CANARY }]),
      });
      const results = await Promise.allSettled([
        library.readHandoff('s', options),
        library.purgeHandoffs(options).then((purge) => expect(JSON.stringify(purge)).not.toMatch(LEAK)),
        library.writeHandoff({ ...options, completedStepsFile: 'steps.json' }),
      ]);
      const errors = results.flatMap(({ reason }) => reason ?? []);
      if (errors.length > 0) throw errors.find((error) => !(error instanceof library.GuardError)) ?? errors[0];
    });
  });
});
