import { describe, expect, test } from 'vitest';
import { check } from '../../dist/library/index.js';
import { generators, leaks, privateKey } from '../support/credentials.ts';
import { commit, hooked, publish } from '../support/hooks.ts';
import { feature, hosted, TASK } from '../support/pull.ts';
import { execution, folderPath, json, record, sidecar, sidecarPath, task } from '../support/records.ts';
import { codes, Repo } from '../support/repo.ts';

const A = 'TASK-001-a';
const PATH = sidecarPath(A);
const { mixed, hex, uuid, password } = generators(2);
const TOKEN = `ghp_${mixed(36)}`;

const secretsIn = ({ findings }) => findings.filter(({ code }) => code === 'secret');
const withFiles = (files) => Repo.create(task(A)).write(files);

test('each kind of credential is an error at its own note, and none is printed', () => {
  const notes = { ...leaks(2), 'an Ed25519 key': privateKey('ed25519') };
  const folderOf = (index) => `TASK-${index + 100}`;
  const tasks = Object.values(notes).map((note, index) => task(folderOf(index), { progress: ['Started.', note] }));
  const repo = withFiles(Object.assign({}, ...tasks));

  const found = new Map(secretsIn(repo.check()).map(({ path, severity, pointer }) => [path, `${severity} ${pointer}`]));
  expect(Object.keys(notes).map((name, index) => [name, found.get(sidecarPath(folderOf(index)))])).toEqual(
    Object.keys(notes).map((name) => [name, 'error /latestExecution/progress/1']),
  );
  const { code, output } = repo.guard('check');
  const randomParts = Object.values(notes).flatMap((note) => note.match(/(?=\w*\d)\w{8,}/g) ?? []);
  expect([code, randomParts.filter((part) => output.includes(part))]).toEqual([1, []]);
});

test("placeholders and a record's own IDs are committed", () => {
  const logins = ['postgres', 'REDACTED', '<pw>'].map((value) => `postgres://postgres:${value}@localhost:5432/app`);
  const repo = hooked(task(A)).stage(
    sidecar(A, {
      runId: `run_${uuid()}`,
      attempts: { ...execution().attempts, budgetAccountId: `budget_${hex(32)}` },
      model: { requested: 'claude-opus-4-1-20250805', observed: 'gpt-5.1-codex-max' },
      progress: [...logins, `Rebased on ${hex(40)}; the image is sha256:${hex(64)}.`, 'Set GH_TOKEN=$TOKEN.'],
    }),
  );
  expect(commit(repo)).toMatchObject({ code: 0, output: expect.not.stringContaining('[secret]') });
});

describe('a command that is also a line of task.md', () => {
  const command = `PGPASSWORD=${password()} npm test -- --grep "login"`;
  const taskDocument = { [`${folderPath(A)}/task.md`]: `## Validation\r\n\r\n\`\`\`\r\n  ${command}\r\n\`\`\`\r\n` };
  const recording = (text) => ({
    validationSummary: { ...execution().validationSummary, required: [{ command: text, status: 'not-run' }] },
  });

  test('passes, also in a file that is not JSON', () => {
    const repo = withFiles({ ...taskDocument, ...sidecar(A, recording(command)) });
    expect(secretsIn(repo.check())).toEqual([]);
    expect(codes(repo.write({ [PATH]: `${repo.read(PATH)},` }).check())).toEqual(['syntax']);
  });

  test('passes in an earlier commit of a push', () => {
    const repo = hooked(task(A));
    publish(repo);
    repo.commit({ ...taskDocument, ...sidecar(A, recording(command)) });
    repo.commit(sidecar(A, { ...recording(command), consumed: 2 }));
    expect(repo.tryGit('push')).toMatchObject({ code: 0 });
  });

  test('passes in an earlier commit after task.md has changed its other words, and the task has a new number', () => {
    const repo = hooked(task(A));
    publish(repo);
    repo.commit({ ...taskDocument, ...sidecar(A, recording(command.replace('login', 'logout'))) });
    repo.commit(sidecar(A, recording(command)));
    repo.guard('task', 'renumber', A);
    repo.commit();
    expect(repo.tryGit('push')).toMatchObject({ code: 0 });
  });

  test.each([
    ['run --db postgres://app:s3cretPw9@localhost/app', 'run --db postgres://app:s3cretPw9@localhost/b?ssl=off', 0],
    ['run --password=s3cretPw9', '(run --password=s3cretPw9; npm run lint)', 0],
    ['PGPASSWORD="local Xk39dLq2mZ!" npm test', 'PGPASSWORD="local only" npm test', 1],
  ])('%s, held against the line %s, gives %i findings', (recorded, line, count) => {
    const files = { [`${folderPath(A)}/task.md`]: line, ...sidecar(A, recording(recorded)) };
    expect(secretsIn(withFiles(files).check())).toHaveLength(count);
  });

  test.each([
    ['its password is another', { ...taskDocument, ...sidecar(A, recording(command.replace('=', '=x'))) }],
    ['task.md lacks it', sidecar(A, recording(command))],
    ['the record adds to it', { ...taskDocument, ...sidecar(A, recording(`${command} ${TOKEN}`)) }],
    ['another note has one', { ...taskDocument, ...sidecar(A, { ...recording(command), progress: [TOKEN] }) }],
  ])('is no excuse if %s', (_name, files) => {
    expect(secretsIn(withFiles(files).check())).toHaveLength(1);
  });
});

test('a push is refused if a broken policy keeps an earlier version from being searched', () => {
  const repo = hooked({ code: '' });
  publish(repo);
  repo.commit(task(A, { progress: [TOKEN] }));
  repo.commit({ [folderPath(A)]: null, '.wep/policy.json': '{"blockedReadPatterns":"*.pem"}' });
  expect(repo.tryGit('push')).toMatchObject({ code: 1, stderr: expect.stringContaining('[unusable-policy]') });
});

describe('in a file that is not valid JSON', () => {
  const escaped = [...TOKEN].map((letter) => `\\u00${letter.charCodeAt(0).toString(16)}`).join('');

  test('a token is found behind escapes, at its own line and column', () => {
    const report = withFiles({ [PATH]: `{"a": "\\u0041\\n\\t",\n "b": "\\n${escaped}",,` }).check();
    expect(secretsIn(report)).toMatchObject([{ line: 2, column: 10 }]);
  });

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${json(record(A, { progress: [TOKEN] }))}`, 'utf16le')],
    ['a URL with escaped slashes', `{"a": "https:\\/\\/ci:${password()}@host\\/a.git"`],
    ['an oversized file', `{"a": "${TOKEN}", "b": "${'x '.repeat(40_000)}"}`],
  ])('a credential is found in %s', (_name, content) => {
    expect(secretsIn(withFiles({ [PATH]: content }).check())).toHaveLength(1);
  });
});

test("the library and the action also find a token by secretlint's rule", async () => {
  const { findings } = await check({ cwd: withFiles(sidecar(A, { progress: [TOKEN] })).path });
  expect(findings).toMatchObject([{ code: 'secret', message: expect.stringContaining('(github token)') }]);
  const { hub } = await hosted(feature({ change: sidecar(TASK, { progress: [TOKEN] }) }));
  expect((await hub.run()).log).toContain('(github token)');
});
