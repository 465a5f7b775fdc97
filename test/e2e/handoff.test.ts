import { readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { purgeHandoffs, readHandoff, writeHandoff } from '../../dist/library/index.js';
import { CLI, POSIX, run } from '../support/process.ts';
import { json } from '../support/records.ts';
import { Folder, Repo, symlink } from '../support/repo.ts';

const FOLDER = '.claude-tdd-pro/agent-continuations';
const [FILE, STATE] = [`${FOLDER}/s2.json`, '.claude-tdd-pro/workflow-state.json'];
const NOW = '2026-01-01T00:00:00Z';
const WRITE =
  `handoff --write --session-id s2 --parent-session-id s1 --parent-cl-id cl-1 --current-phase green --context-summary summary --next-action test --now ${NOW}`.split(
    ' ',
  );
const ACTIVE = { [STATE]: '{"session_id":"s1"}' };

const read = (folder, now = NOW) => folder.guard('handoff', '--read', '--session-id', 's2', '--now', now);
const written = (files, ...args) => {
  const folder = new Folder().write({ ...ACTIVE, ...files });
  expect(folder.guard(...WRITE, ...args)).toMatchObject({ code: 0, stderr: expect.stringContaining(`wrote ${FILE}`) });
  return folder;
};

describe('--write', () => {
  test("gives the script's record, which --read gives back", () => {
    const done = [{ step_id: 'a', completed_at: NOW, summary: 'done', extra: true }];
    const pending = [{ step_id: 'b', queued_at: NOW, prerequisite_ids: ['a'] }];
    const calls = Array.from({ length: 12 }, (_, index) => index);
    const files = { done: `\uFEFF${json(done).replaceAll('\n', '\r\n')}`, pending: json(pending), calls: json(calls) };
    const lists = [
      '--completed-steps-file',
      'done',
      '--pending-steps-file',
      'pending',
      '--last-tool-calls-file',
      'calls',
    ];
    const folder = written(files, ...lists, '--context-summary', '😀'.repeat(500));
    const expected = json({
      parent_session_id: 's1',
      parent_cl_id: 'cl-1',
      current_phase: 'green',
      completed_steps: done,
      pending_steps: pending,
      context_summary: '😀'.repeat(500),
      last_tool_calls: calls.slice(2),
      next_action: { action: 'test', rationale: '' },
      written_at: NOW,
    });
    expect(folder.read(FILE)).toBe(expected);
    if (POSIX) expect(statSync(folder.at(FILE)).mode & 0o777).toBe(0o600);

    const before = folder.state();
    const fragments = 'resume parent_session_id=s1 next_action="test" completed_steps=1 pending_steps=1';
    expect(read(folder)).toMatchObject({ code: 0, stdout: expected, stderr: expect.stringContaining(fragments) });
    expect(folder.state()).toEqual(before);
  });

  test('replaces a record, in a folder that Git does not see', () => {
    const repo = Repo.create(ACTIVE);
    for (const phase of ['red', 'refactor']) repo.guard(...WRITE, '--current-phase', phase);
    expect([read(repo).json.current_phase, repo.git('status', '--short')]).toEqual(['refactor', '']);
  });

  test.each([
    ['no mode', {}, ['handoff'], 'required'],
    ['two modes', {}, [...WRITE, '--read'], 'cannot be used with'],
    ['no ID', {}, ['handoff', '--write'], '--session-id is required'],
    ['an empty phase', {}, [...WRITE, '--current-phase', ''], '--current-phase is required'],
    ['a long summary', {}, [...WRITE, '--context-summary', 'x'.repeat(501)], '500 char'],
    ...['../workflow-state', '.hidden', 'x'.repeat(129)].map((id) => [
      `the ID ${id}`,
      {},
      [...WRITE, '--session-id', id],
      'is refused',
    ]),
    ...['yesterday', '2026-02-30T00:00:00Z', '2026'].map((now) => [
      `the time ${now}`,
      {},
      [...WRITE, '--now', now],
      'ISO time',
    ]),
    ['an absent step file', {}, [...WRITE, '--pending-steps-file', 'steps'], 'steps:1:1: There is no such file'],
    ['a broken one', { steps: '[1,]' }, [...WRITE, '--pending-steps-file', 'steps'], 'trailing comma'],
    [
      'a misshapen one',
      { steps: '[{"step_id":"a","summary":""}]' },
      [...WRITE, '--completed-steps-file', 'steps'],
      '[0] is missing "completed_at"',
    ],
    [
      'an oversized one',
      { steps: `[]${' '.repeat(1 << 20)}` },
      [...WRITE, '--last-tool-calls-file', 'steps'],
      'over the limit',
    ],
    [
      'a record that could not be read back',
      { steps: json(['x'.repeat((1 << 20) - 20)]) },
      [...WRITE, '--last-tool-calls-file', 'steps'],
      'would be over',
    ],
    ['a read of no record', {}, ['handoff', '--read', '--session-id', 's2'], 'no continuation'],
    ['a read of a corrupt one', { [FILE]: '{' }, ['handoff', '--read', '--session-id', 's2'], 's2.json:1:1'],
    ...(POSIX
      ? [
          ['a symlinked record', { [FILE]: symlink('../workflow-state.json') }, WRITE, 'symlink'],
          ['a symlinked folder', { [FOLDER]: symlink('.') }, WRITE, 'symlink'],
        ]
      : []),
  ])('refuses %s, and writes nothing', (_name, files, args, fragment) => {
    const folder = new Folder().write({ ...ACTIVE, ...files });
    const before = folder.state();
    expect(folder.guard(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(fragment) });
    expect(folder.state()).toEqual(before);
  });

  test('leaves the old record or the new one, at whichever file operation it is killed', () => {
    const folder = written({
      'die.cjs': `const fs = require('fs');
        let left = Number(process.env.DIE_AT);
        for (const name of ['mkdirSync', 'openSync', 'writeSync', 'fsyncSync', 'closeSync', 'chmodSync', 'renameSync', 'rmSync']) {
          const real = fs[name];
          fs[name] = (...args) => (left-- === 0 ? process.kill(process.pid, 'SIGKILL') : real(...args));
        }`,
    });
    const phases = [];
    for (let step = 0, code = null; code !== 0; step++) {
      ({ code } = run(process.execPath, ['-r', './die.cjs', CLI, ...WRITE, '--current-phase', 'new'], {
        cwd: folder.path,
        env: { DIE_AT: step },
      }));
      phases.push(JSON.parse(folder.read(FILE)).current_phase);
    }
    expect(phases.join(' ')).toMatch(/^(green ){4,}new( new)+$/);
  });
});

describe('--read', () => {
  test.each([
    ['its own session', '{"session_id":"s1"}', 0],
    ['one of several', '{"_concurrent":true,"sessions":{"s1":{}}}', 0],
    ['another session', '{"session_id":"s9"}', 1],
    ['sessions that are not concurrent', '{"sessions":{"s1":{}}}', 1],
    ['a session that is no object', '{"_concurrent":true,"sessions":{"s1":null}}', 1],
    ['no state file', null, 1],
    ['a corrupt one', '{', 1],
  ])('with %s', (_name, state, code) => {
    expect(read(written({ [STATE]: state }))).toMatchObject({
      code,
      stderr: expect.stringContaining(code ? 'not active' : 'resume'),
    });
  });

  test('a state without an ID stands for `single`, and no inherited key is a session', () => {
    expect(read(written({ [STATE]: '{}' }, '--parent-session-id', 'single')).code).toBe(0);
    expect(
      read(written({ [STATE]: '{"_concurrent":true,"sessions":{}}' }, '--parent-session-id', '__proto__')).code,
    ).toBe(1);
  });

  test('a record expires after 24 hours, which is tested after its parent', () => {
    const folder = written();
    expect(read(folder, '2026-01-02T02:00:00+02:00').code).toBe(0);
    expect(read(folder, '2026-01-02T00:00:01Z')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('expired'),
    });
    expect(read(folder.write({ [STATE]: '{}' }), '2027-01-01T00:00:00Z').stderr).toContain('not active');
  });

  test('record text cannot forge a log line', () => {
    const { stderr } = read(
      written(
        { [STATE]: json({ session_id: 'a\nb' }) },
        '--parent-session-id',
        'a\nb',
        '--next-action',
        'x"\n\u001b[2J',
      ),
    );
    expect(stderr).toMatch(/^[ -~]*\n$/);
  });

  test("opens the script's records, whose steps were never checked", () => {
    const folder = written();
    expect(
      read(folder.write({ [FILE]: folder.read(FILE).replace('"pending_steps": []', '"pending_steps": ["a"]') })).code,
    ).toBe(0);
  });
});

test('--purge-stale deletes what is over 24 hours old, and keeps and names what it cannot date', () => {
  const dated = (time) => json({ written_at: time });
  const old = dated('2025-12-31T23:59:59Z');
  const files = {
    'old.json': old,
    'exact.json': dated(NOW),
    'corrupt.json': '{',
    'undated.json': '{}',
    'old.txt': old,
    'deeper/old.json': old,
  };
  const folder = new Folder();
  const purge = () => folder.guard('handoff', '--purge-stale', '--now', '2026-01-02T00:00:00Z');
  expect(purge()).toMatchObject({ code: 0, stderr: expect.stringContaining('purged=0') });
  new Folder(folder.at(FOLDER)).write(files);
  expect(purge()).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/corrupt\.json.*undated\.json.*old\.json.*purged=1\n$/s),
  });
  expect(readdirSync(folder.at(FOLDER)).sort()).toEqual([
    'corrupt.json',
    'deeper',
    'exact.json',
    'old.txt',
    'undated.json',
  ]);
});

test('the two variables move the files, but not a record over the state', () => {
  const elsewhere = new Folder().write({ 'state.json': '{"session_id":"s1"}' });
  const options = { env: { H13_ARTIFACT_DIR: elsewhere.path, H13_WORKFLOW_STATE: elsewhere.at('state.json') } };
  const folder = new Folder();
  folder.guard(...WRITE, options);
  expect(folder.guard('handoff', '--read', '--session-id', 's2', '--now', NOW, options).code).toBe(0);
  expect(folder.guard(...WRITE, '--session-id', 'state', options).code).toBe(2);
  expect(folder.state()).toEqual({});
});

test('the library makes the same round trip, at the present time', async () => {
  const cwd = new Folder().write(ACTIVE).path;
  const fields = {
    sessionId: 's2',
    parentSessionId: 's1',
    parentClId: 'c',
    currentPhase: 'p',
    contextSummary: 's',
    nextAction: 'a',
  };
  const { record } = await writeHandoff({ cwd, ...fields });
  expect(record.written_at).toMatch(/^[\d-]{10}T[\d:]{8}Z$/);
  expect(await readHandoff('s2', { cwd })).toEqual({ status: 'active', record });
  expect(await purgeHandoffs({ cwd, now: '2999-01-01T00:00:00Z' })).toEqual({ purged: [FILE], unreadable: [] });
});
