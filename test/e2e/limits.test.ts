import { truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, run } from '../support/process.ts';
import { json, record, sidecarPath, task } from '../support/records.ts';
import { codes, Repo, statuses } from '../support/repo.ts';

const TASK = 'TASK-001';
const SIDECAR = sidecarPath(TASK);
const MIB = 1 << 20;

/** Node ends the process if its heap passes the cap. The preload reports the peak of all its memory. */
function capped(repo, ...args) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const result = run(process.execPath, ['--max-old-space-size=160', '--import', report, CLI, ...args], {
    cwd: repo.path,
  });
  expect(Number(result.stderr.trim().split('\n').at(-1)) / 1024).toBeLessThan(300);
  return result;
}

const check = (repo, ...args) => capped(repo, 'check', '--format', 'json', ...args).json;

describe('under a cap on memory', () => {
  const withProgress = (item, count) => JSON.stringify(record(TASK)).replace(/"PRIVATE.*?"/, Array(count).fill(item));

  test.each([
    ['open brackets', '['.repeat(65_536), 'syntax', 1],
    ['nested lists', '['.repeat(32_768) + ']'.repeat(32_768), 'schema', 1],
    ['nested objects', `${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`, 'schema', 5],
    ['nested repeated keys', `${'{"a":1,"a":'.repeat(5_000)}1${'}'.repeat(5_000)}`, 'schema', 20],
    ['wrong items', withProgress('0', 32_000), 'schema', 20],
    ['wrong items, each on its line', withProgress('\n0', 21_000), 'schema', 20],
    ['empty runs', JSON.stringify({ ...record(TASK), history: Array(21_000).fill({}) }), 'schema', 20],
  ])('64 KiB of %s', (_, text, code, count) => {
    const report = check(Repo.create(task(TASK)).write({ [SIDECAR]: text }));
    expect([statuses(report), codes(report)[0], report.findings.length]).toEqual([['invalid'], code, count]);
  });

  test('a policy of 1 MiB of wrong items, each on its line', () => {
    const policy = `{"blockedReadPatterns":[${Array(349_000).fill('\n0')}]}`;
    const report = check(Repo.create(task(TASK)).write({ '.wep/policy.json': policy }));
    expect(report.findings).toMatchObject([{ code: 'unusable-policy', line: 2 }]);
  });

  test('a sidecar of 1 GB, on disk and in the index', () => {
    const repo = Repo.create(task(TASK));
    truncateSync(repo.at(SIDECAR), 2 ** 30);
    expect(codes(check(repo))).toEqual(['too-large']);
    expect(capped(repo, 'show', TASK, '--json').json.status).toBe('invalid');
    repo.git('-c', 'core.compression=1', 'add', SIDECAR);
    expect(codes(check(repo, '--staged'))).toEqual(['too-large']);
  });
});

describe('just under and just over the limit', () => {
  test.each([[[]], [['--staged']]])('of a sidecar, in check %j', (args) => {
    const repo = Repo.create(task(TASK));
    const at = (size) => codes(repo.stage({ [SIDECAR]: json(record(TASK)).padEnd(size) }).check(...args));
    expect([at(65_536), at(65_537)]).toEqual([[], ['too-large']]);
  });

  test('of findings for a file', () => {
    const repo = Repo.create(task(TASK));
    const at = (count) => repo.write(task(TASK, { progress: Array(count).fill(0) })).check().findings;
    expect(at(20).map(({ message }) => /more/.test(message))).toEqual(Array(20).fill(false));
    expect(at(21).slice(19)).toMatchObject([{ message: expect.stringContaining('(1 more in this file') }]);
    expect(at(5000)[19].message).toContain('(over 999 more in this file');
  });

  const HANDOFF = 'handoff --write --session-id s --parent-session-id single --parent-cl-id c --current-phase p';
  const write = `${HANDOFF} --context-summary s --next-action a --completed-steps-file steps.json`;
  const create = 'checkpoint create cp --task-id t --phase planning';

  test.each([
    ['.wep/policy.json', 'check'],
    ['.continuation-guard.json', 'check'],
    ['.embraion/project.yaml', create.replace('cp', 'cp2')],
    ['.embraion/state/checkpoints/cp.json', 'checkpoint resume cp'],
    ['.claude-tdd-pro/agent-continuations/s.json', 'handoff --read --session-id s'],
    ['.claude-tdd-pro/workflow-state.json', 'handoff --read --session-id s'],
    ['steps.json', write],
  ])('of %s', (path, command) => {
    const repo = Repo.create({
      ...task(TASK),
      '.wep/policy.json': '{"blockedReadPatterns":[]}',
      '.continuation-guard.json': '{}',
      '.embraion/project.yaml': '',
      '.embraion/knowledge.yaml': '',
      '.claude-tdd-pro/workflow-state.json': '{}',
      'steps.json': '[]',
    });
    for (const line of [write, create]) repo.guard(...line.split(' '));
    const text = repo.read(path);
    const at = (size) => repo.write({ [path]: text.padEnd(size) }).guard(...command.split(' '));
    const over = at(MIB + 1);
    expect([over.code > 0, over.output.includes(path), over.output.includes('1,048,576')]).toEqual([true, true, true]);
    expect(at(MIB).code).toBe(0);
  });

  test('of sidecars in a repository', () => {
    const repo = Repo.create();
    const blob = repo.tryGit('hash-object', '-w', '--stdin', { input: '{"schemaVersion":2}' }).stdout.trim();
    const add = (numbers) =>
      repo.tryGit('update-index', '--add', '--index-info', {
        input: numbers.map((number) => `100644 ${blob}\t${sidecarPath(`TASK-${number}`)}\n`).join(''),
      });
    add(Array.from({ length: 100_000 }, (_, index) => 100_000 + index));
    repo.git('commit', '--quiet', '--message=many');
    expect(repo.guard('check', '--staged').stdout).toMatch(/^0 of 100,000 sidecars valid, 100,000 errors\.$/m);
    add([200_000]);
    expect(repo.guard('check', '--staged')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('more than 100,000 sidecars'),
    });
  });
});
