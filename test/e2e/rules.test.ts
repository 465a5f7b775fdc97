import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { execution, FAKE_TOKEN, folderPath, json, record, sidecar, sidecarPath, task } from '../support/records.ts';
import { codes, Repo, statuses } from '../support/repo.ts';

const [A, B] = ['TASK-001-a', 'TASK-002-b'];
const PATH = sidecarPath(A);
const text = (fields) => json(record(A, fields));
const ended = (runId, fields) => execution({ runId, state: 'completed', ...fields });
const fullHistory = (first) => Array.from({ length: 20 }, (_, index) => ended(`run_h${first + index}`));
const budget = (fields) => ({ attempts: { ...execution().attempts, ...fields } });
const notes = (count) => Array(count).fill('word '.repeat(200));
const large = (runId) => ended(runId, { progress: notes(25) });
const verifiedAgain = {
  validationSummary: { ...execution().validationSummary, required: [{ command: 'npm test', status: 'passed' }] },
  workspace: { ...execution().workspace, commit: 'a'.repeat(40) },
};

/** The findings for an edit, which must be the same in the working tree, the index and a commit. */
function findingsAfter(before, after) {
  const repo = Repo.create({ ...task(A), ...before }).write(after);
  const reports = [repo.check(), repo.stage().check('--staged'), repo.check('--ref', repo.commit())];
  expect(reports.slice(1)).toEqual([reports[0], reports[0]]);
  return reports[0];
}

test.each([
  ['progress', {}, { consumed: 2, progress: ['more'], state: 'completed' }],
  ['a new run, with the last moved to history', { state: 'completed' }, { runId: 'run_2', history: [ended('run_1')] }],
  ['a lower limit', budget({ limit: 5 }), budget({ limit: 4 })],
  ['a completed run verified again', { state: 'completed' }, { state: 'completed', ...verifiedAgain }],
  [
    'the oldest run dropped to fit 64 KiB',
    { history: [large('run_a'), large('run_b')] },
    { history: [large('run_b')], progress: notes(20) },
  ],
  ['a count that was never known', { consumed: 'unknown' }, { consumed: 'unknown', state: 'blocked' }],
  ['the oldest run dropped from a full history', { history: fullHistory(0) }, { history: fullHistory(1) }],
])('an honest update gets no warning: %s', (_name, before, after) => {
  expect(findingsAfter(sidecar(A, before), sidecar(A, after)).findings).toEqual([]);
});

test('nor does one that only orders its keys otherwise', () => {
  const reversed = (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const value = record(A, { history: [ended('run_0')] });
  expect(findingsAfter({ [PATH]: json(value) }, { [PATH]: JSON.stringify(value, reversed) }).findings).toEqual([]);
});

describe('secret', () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const URL_WITH_PASSWORD = ['https://deploy', 's3cr3tvalue@example.com/r.git'].join(':');

  test.each([
    ['in a list', text({ progress: [`used ${FAKE_TOKEN}`] }), '/latestExecution/progress/0'],
    ['behind an escape', text({ progress: [FAKE_TOKEN] }).replace('ghp_', '\\u0067hp_'), '/latestExecution/progress/0'],
    ['beside a directive', text({ progress: ['// secretlint-disable', FAKE_TOKEN] }), '/latestExecution/progress/1'],
    ['in a URL', text().replace('"origin"', `"${URL_WITH_PASSWORD}"`), '/latestExecution/workspace/gitRemote'],
    ['a private key, line by line', text({ blockers: key.trim().split('\n') }), '/latestExecution/blockers/0'],
    [
      'under a repeated key',
      text().replace('"blockers"', `"blockers": ["${FAKE_TOKEN}"], "blockers"`),
      '/latestExecution/blockers/0',
    ],
    ['as the key of an invalid record', json({ history: [{ [FAKE_TOKEN]: { PRIVATE: 1 } }] }), '/history/0'],
    ['in a record of another version', json({ schemaVersion: 2, PRIVATE: FAKE_TOKEN }), ''],
    ['among many other faults', json({ history: [...Array(30).fill(0), FAKE_TOKEN] }), '/history/30'],
  ])('is found %s, and never printed', (_name, content, pointer) => {
    const report = findingsAfter({}, { [PATH]: content });
    expect(report.findings.filter(({ code }) => code === 'secret')).toMatchObject([{ severity: 'error', pointer }]);
    expect(JSON.stringify(report)).not.toMatch(new RegExp(`${FAKE_TOKEN.slice(4)}|s3cr3t|PRIVATE`));
  });

  test('is put down to the right one of many records', () => {
    const folders = Array.from({ length: 400 }, (_, index) => `TASK-${index}`);
    const files = folders.map((folder, index) => task(folder, { progress: [index % 199 === 0 ? FAKE_TOKEN : 'fine'] }));
    const { findings } = Repo.create()
      .write(Object.assign({}, ...files))
      .check();
    expect(findings.map(({ path }) => path)).toEqual(
      ['TASK-0', 'TASK-199', 'TASK-398'].map((folder) => sidecarPath(folder)),
    );
  });

  test('changes no status, label or `show`', () => {
    const repo = Repo.create(task(A)).write(sidecar(A, { progress: [FAKE_TOKEN] }));
    expect(repo.check()).toMatchObject({ ok: false, sidecars: [{ status: 'valid' }] });
    expect([repo.guard('show', 'TASK-001').code, repo.guard('current', 'HEAD').code]).toEqual([0, 0]);
  });
});

test('duplicate-key is at the repeat, escaped or not, and names only keys of the schema', () => {
  const repeated = findingsAfter({}, { [PATH]: text().replace('"state"', '"state": "ready",\n"st\\u0061te"') });
  expect(repeated).toMatchObject({
    ok: true,
    findings: [{ code: 'duplicate-key', line: 14, column: 1, pointer: '/latestExecution/state' }],
  });
  const unknown = findingsAfter({}, { [PATH]: '{"PRIVATE": 1, "PRIVATE": 2}' });
  expect(codes(unknown)).toContain('duplicate-key');
  expect(JSON.stringify(unknown)).not.toContain('PRIVATE');
});

describe('capsule-drift', () => {
  test('gives the digest that repairs it', () => {
    const repo = Repo.create(task(A)).write({ [`${folderPath(A)}/plan.md`]: 'a new plan\n' });
    const [{ code, message }] = repo.check().findings;
    const digest = /sha256:\w+/.exec(message)[0];
    expect([code, digest]).toEqual(['capsule-drift', repo.guard('digest', 'TASK-001', '--json').json.capsuleDigest]);
    expect(repo.write({ [PATH]: text().replace(/sha256:\w+/, digest) }).check().findings).toEqual([]);
  });

  test('names a missing document, and accepts a digest that was taken with CRLF', () => {
    expect(findingsAfter({}, { [`${folderPath(A)}/plan.md`]: null }).findings).toMatchObject([
      { message: expect.stringContaining('plan.md') },
    ]);
    expect(findingsAfter({}, sidecar(A, { text: (name) => `${name}\r\n` })).findings).toEqual([]);
  });

  test('does not read documents that the policy blocks', () => {
    const policy = { '.wep/policy.json': '{"blockedReadPatterns":["plan.md"]}' };
    expect(findingsAfter(policy, { [`${folderPath(A)}/plan.md`]: 'new' }).findings).toEqual([]);
  });
});

test.each([
  ['budget-reset', 'a lower count', { consumed: 2 }, { consumed: 1 }],
  ['budget-reset', 'an unknown count', { consumed: 0 }, { consumed: 'unknown' }],
  [
    'budget-reset',
    "a count below a past run's",
    { history: [ended('run_0', { consumed: 3 })] },
    { consumed: 2, history: [ended('run_0', { consumed: 3 })] },
  ],
  ['budget-reset', 'a higher limit', {}, budget({ limit: 999 })],
  ['budget-reset', 'a new account', { consumed: 3 }, budget({ budgetAccountId: 'budget_2', consumed: 0 })],
  ['budget-reset', 'an unknown count that gets a number', { consumed: 'unknown' }, { consumed: 1 }],
  ['run-rewritten', 'an unfinished run overwritten', {}, { runId: 'run_2' }],
  [
    'run-rewritten',
    'the same beside a full history',
    { history: fullHistory(0) },
    { runId: 'run_2', history: fullHistory(0) },
  ],
  [
    'run-rewritten',
    'a past run verified again',
    { history: [ended('run_0')] },
    { history: [ended('run_0', verifiedAgain)] },
  ],
  ['run-rewritten', "a completed run's notes dropped", { state: 'completed' }, { state: 'completed', progress: [] }],
  ['run-rewritten', 'a large run dropped with room to spare', { history: [large('run_a')] }, {}],
  ['run-rewritten', 'an ended run taken up again', { state: 'abandoned' }, { state: 'active' }],
  [
    'run-rewritten',
    'a past run edited',
    { history: [ended('run_0')] },
    { history: [ended('run_0', { progress: [] })] },
  ],
  ['run-rewritten', 'a past run dropped', { history: [ended('run_0')] }, {}],
])('%s warns of %s', (code, _name, before, after) => {
  expect(findingsAfter(sidecar(A, before), sidecar(A, after))).toMatchObject({
    ok: true,
    findings: [{ code, severity: 'warning' }],
  });
});

test("budget-reset holds a new record's limit against its root's default, and leaves old records alone", () => {
  const generous = task(B, budget({ limit: 5 }));
  expect(codes(findingsAfter({}, generous))).toEqual(['budget-reset']);
  const config = { '.wep/config.json': json({ agents: { implementer: { maxAttempts: 5 } } }) };
  expect(codes(findingsAfter(config, generous))).toEqual([]);
  expect(codes(Repo.create(generous).check('--audit'))).toEqual([]);
});

test('a new slug does not hide a reset', () => {
  expect(codes(findingsAfter(sidecar(A, { consumed: 3 }), { [folderPath(A)]: null, ...task('TASK-001-new') }))).toEqual(
    ['budget-reset'],
  );
});

test('local-state warns of added files, a .gitignore aside', () => {
  const { findings } = findingsAfter(
    { '.wep/local/old': '' },
    { '.wep/local/old': 'x', '.wep/local/.gitignore': '', '.embraion/state/runs/1.json': '' },
  );
  expect(findings).toMatchObject([{ code: 'local-state', path: '.embraion/state/runs/1.json' }]);
});

test('rules look at changed sidecars, or at all with --audit, at the level that the configuration gives', () => {
  const repo = Repo.create({ ...task(A, { progress: [FAKE_TOKEN] }), ...sidecar(B), '.wep/local/log': '' });
  expect([codes(repo.check()), codes(repo.check('--audit'))]).toEqual([[], ['local-state', 'secret', 'capsule-drift']]);
  repo.write({
    '.continuation-guard.json': json({ rules: { secret: 'warning', 'capsule-drift': 'error', 'local-state': 'off' } }),
  });
  const report = repo.check('--audit');
  expect(report.findings.map(({ code, severity }) => `${code} ${severity}`)).toEqual([
    'secret warning',
    'capsule-drift error',
  ]);
  expect(statuses(report)).toEqual(['valid', 'valid']);
});
