import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { readContinuation } from '../../dist/library/index.js';
import { CASES, FOLDER } from '../support/conformance.ts';
import { POSIX, PROJECT, run } from '../support/process.ts';
import {
  documents,
  execution,
  folderPath,
  json,
  record,
  sha256,
  sidecar,
  sidecarPath,
  task,
} from '../support/records.ts';
import { Folder, Repo, symlink } from '../support/repo.ts';

const PATH = sidecarPath(FOLDER);
const rootOf = (index) => `case-${String(index).padStart(2, '0')}/`;

/** The findings for each of these contents, each in a root of its own. */
function findingsFor(contents) {
  const files = contents.flatMap((content, index) => [
    ...Object.entries(documents(FOLDER, { root: rootOf(index) })),
    [rootOf(index) + PATH, content],
  ]);
  const { findings } = Repo.create(Object.fromEntries(files)).check();
  return contents.map((_, index) => findings.filter(({ path }) => path.startsWith(rootOf(index))));
}

function edited(edit) {
  const value = record(FOLDER);
  edit(value, value.latestExecution);
  return json(value);
}

describe("wep's conformance cases", () => {
  const repo = Repo.create(Object.fromEntries(CASES.map(({ bytes }, index) => [rootOf(index) + PATH, bytes])));
  const expected = CASES.map(({ name, status }) => `${name}: ${status}`);

  test.each([[[]], [['--staged']], [['--ref', 'HEAD']]])('check %j gives all 69 their status', (args) => {
    const { sidecars } = repo.check(...args);
    expect(sidecars).toHaveLength(69);
    expect(sidecars.map(({ status }, index) => `${CASES[index].name}: ${status}`)).toEqual(expected);
  });

  test('so does the reader for one task', async () => {
    const results = await Promise.all(
      CASES.map((_, index) => readContinuation('TASK-001', { cwd: repo.at(rootOf(index)) })),
    );
    expect(results.map(({ status }, index) => `${CASES[index].name}: ${status}`)).toEqual(expected);
  });

  test('each that is not valid has one fault, and gives one finding', () => {
    const { findings } = repo.check();
    const faulty = CASES.flatMap(({ status }, index) => (status === 'valid' ? [] : rootOf(index) + PATH));
    expect(findings.map(({ path }) => path)).toEqual(faulty);
    expect(JSON.stringify(findings)).not.toMatch(/anyOf|must match|"then"|undefined|parser written/);
  });

  test('the published schema compiles strictly, and accepts the valid ones', () => {
    const schema = JSON.parse(readFileSync(join(PROJECT, 'dist/continuation.schema.json'), 'utf8'));
    const validate = new Ajv({ strictTypes: true }).compile(schema);
    const valid = CASES.filter(({ status }) => status === 'valid');
    expect(valid.filter(({ bytes }) => !validate(JSON.parse(new TextDecoder().decode(bytes))))).toEqual([]);
    expect(validate({ ...record(FOLDER), history: [execution()] })).toBe(false);
  });
});

describe('findings', () => {
  const good = json(record(FOLDER));
  const TABLE = [
    ['', 'syntax 1:1', 'empty'],
    [Buffer.from(`\uFEFF${good}`, 'utf16le'), 'encoding 1:1', 'UTF-16'],
    [Buffer.from(good, 'utf16le'), 'encoding 1:1', 'UTF-16'],
    [Buffer.from('{\n "é": 1}', 'latin1'), 'encoding 2:3', 'not UTF-8'],
    ['{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> b\n}', 'syntax 2:1', 'conflict markers'],
    ['{\n  // PRIVATE\n}', 'syntax 2:3', 'no comments'],
    ['{\r\n  "a": 1,\r\n}', 'syntax 2:9', 'trailing comma'],
    [`\`\`\`json\n${good}\`\`\``, 'syntax 1:1', 'Markdown fence'],
    ['version https://git-lfs.github.com/spec/v1\n', 'syntax 1:1', 'Git LFS'],
    ["{'PRIVATE': 1}", 'syntax 1:2', 'straight double quotes'],
    ['{\u00a0"a": 1}', 'syntax 1:2', 'no-break space'],
    ['{"a": "C:\\PRIVATE"}', 'syntax 1:7', 'backslash'],
    ['{"a": [1,\n', 'syntax 1:9', 'cut off'],
    ['\uFEFF{"schemaVersion": 2}', 'unsupported-version 1:19', 'schemaVersion 1'],
    [edited((_, run) => Object.assign(run, { state: 'Active' })), 'schema 13:14', 'did you mean "active"?'],
    [edited((_, run) => Object.assign(run, { state: 'PRIVATE' })), 'schema 13:14', '"planned", "ready", "active"'],
    [good.replace('"blockers"', '"Blocker"'), 'schema 32:5', 'unknown key "Blocker"; did you mean "blockers"?'],
    [edited((value) => Object.assign(value, { PRIVATE: 1 })), 'schema 58:3', 'the allowed keys are "schemaVersion"'],
    [
      edited((_, run) => delete run.owner),
      'schema 11:22',
      'missing "owner", which must be an object with "kind" ("orchestrator" or',
    ],
    [edited((_, run) => Object.assign(run.attempts, { consumed: -1 })), 'schema 36:19', 'or "unknown"'],
    [
      edited((_, run) => run.progress.push('PRIVATE'.repeat(200))),
      'schema 31:7',
      'progress[1] must be a string of 1 to 1,024',
    ],
    [
      edited((_, run) => Object.assign(run, { progress: Array(101).fill('PRIVATE') })),
      'schema 29:17',
      'progress has 101 items, and the limit is 100. Remove 1.',
    ],
    [
      json(record('TASK-009-PRIVATE')),
      'identity 4:15',
      `"TASK-001" and task.capsulePath must be "${folderPath(FOLDER)}"`,
    ],
    [good.replace('"state": "active"', '"state": "active",\n"state": 7'), 'schema 14:10', 'latestExecution.state'],
  ];

  test('are at the fault, name its cause, and hold no record text', () => {
    const found = findingsFor(TABLE.map(([content]) => content));
    expect(
      found.map((list) => list.map(({ code, line, column, message }) => [`${code} ${line}:${column}`, message])),
    ).toEqual(TABLE.map(([, where, cause]) => [[where, expect.stringContaining(cause)]]));
    expect(JSON.stringify(found)).not.toContain('PRIVATE');
  });

  test('come together, so that one repair is enough', () => {
    const [found] = findingsFor([
      edited((value, run) => {
        value.task.taskId = 'TASK-1';
        value.history = [execution({ state: 'completed' })];
        run.model = null;
      }),
    ]);
    expect(found.map(({ pointer }) => pointer)).toEqual(['/task/taskId', '/latestExecution/model', '/history/0/runId']);
  });

  test('are listed up to 20 for a file, with a count of the rest', () => {
    const wrong = (count) => edited((_, run) => Object.assign(run, { progress: Array(count).fill(0) }));
    const [under, over] = findingsFor([wrong(20), wrong(21)]);
    expect([under.length, over.length]).toEqual([20, 20]);
    expect(under.at(-1).message).not.toContain('more');
    expect(over.at(-1).message).toContain('1 more in this file');
  });
});

describe('show', () => {
  test("gives wep's keys, from a subfolder and without Git", () => {
    const folder = new Folder().write({ ...task(FOLDER), 'src/deep/a': '' });
    const { code, json: result } = folder.guard('show', 'TASK-001', '--json', {
      cwd: folder.at('src/deep'),
      env: { PATH: '' },
    });
    expect(code).toBe(0);
    expect(result).toStrictEqual({
      taskId: 'TASK-001',
      path: PATH,
      status: 'valid',
      executionState: 'active',
      permission: 'not-evaluated',
      verification: 'not-evaluated',
      continuationDigest: sha256(folder.read(PATH)),
      record: record(FOLDER),
      reasons: [],
    });
    expect(folder.guard('show', 'TASK-001').stdout).toBe('Status: valid\nExecution state: active\n');
  });

  test('a missing sidecar is fine, and an invalid one is not shown', () => {
    const folder = new Folder().write({ ...documents(FOLDER), ...task('TASK-0010') });
    const show = () => folder.guard('show', 'TASK-001', '--json');
    expect(show()).toMatchObject({
      code: 0,
      json: { status: 'missing', executionState: 'unknown', record: null, reasons: [] },
    });
    folder.write({ [PATH]: edited((value) => delete value.history) });
    expect(show()).toMatchObject({ code: 1, json: { status: 'invalid', record: null, continuationDigest: null } });
    expect(show().output).not.toContain('PRIVATE');
  });

  const policy = (...patterns) => ({ '.wep/policy.json': json({ blockedReadPatterns: patterns }) });

  test.each([
    ['a bad ID', 'task-1', task(FOLDER), 'not a task ID'],
    ['another number of zeros', 'TASK-1', task(FOLDER), 'no folder for TASK-1'],
    ['two folders', 'TASK-001', { ...task(FOLDER), '.wep/tasks/TASK-001-notes.md': '' }, 'also the ID'],
    ['a file for a folder', 'TASK-001', { '.wep/tasks/TASK-001': '' }, 'not a folder'],
    ['a folder for a sidecar', 'TASK-001', { [`${PATH}/x`]: '' }, 'is a folder'],
    ['a broken policy', 'TASK-001', { ...documents(FOLDER), ...policy('') }, 'policy.json:3:5'],
    ['a blocked sidecar, though absent', 'TASK-001', { ...documents(FOLDER), ...policy('*.json') }, 'blocks this path'],
    ...(POSIX
      ? [
          ['a backslash', 'TASK-001', task('TASK-001-a\\b'), 'backslash'],
          ...['.wep', '.wep/tasks', folderPath(FOLDER), PATH, '.wep/policy.json'].map((link) => [
            `a symlink at ${link}`,
            'TASK-001',
            {
              ...task(FOLDER),
              ...task(FOLDER, { root: 'real/' }),
              [link]: symlink(`${'../'.repeat(link.split('/').length - 1)}real/${link}`),
            },
            'symlink',
          ]),
        ]
      : []),
  ])('refuses %s', (_name, taskId, files, cause) => {
    const result = new Folder().write(files).guard('show', taskId, '--json');
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });

  test.runIf(POSIX)('refuses a FIFO without waiting for it', () => {
    const folder = new Folder().write(documents(FOLDER));
    run('mkfifo', [folder.at(PATH)]);
    expect(folder.guard('show', 'TASK-001')).toMatchObject({ code: 2, stderr: expect.stringContaining('FIFO') });
  });

  test.each([
    ['tasks/', true],
    ['.wep/tasks/', true],
    ['*.json', true],
    ['continuation.*', true],
    [FOLDER, true],
    [PATH, true],
    ['.wep/tasks', false],
    ['TASK-*', false],
    ['task/', false],
    ['*.jso', false],
  ])('the pattern %s blocks the sidecar: %s', async (pattern, blocks) => {
    const { path } = new Folder().write({ ...sidecar(FOLDER), ...policy(pattern) });
    const outcome = await readContinuation('TASK-001', { cwd: path }).then(
      ({ status }) => status,
      ({ name }) => name,
    );
    expect(outcome).toBe(blocks ? 'GuardError' : 'valid');
  });
});
