import { describe, expect, test } from 'vitest';
import { finish, onFeature, started, validations } from '../support/claims.ts';
import { GIT, run } from '../support/process.ts';
import { hosted } from '../support/pull.ts';
import { codes, Repo } from '../support/repo.ts';

const HAS_LFS = run(GIT, ['lfs', 'version']).code === 0;
const edit = (repo, path, change) => repo.write({ [path]: change(repo.read(path)) });

async function finished(files) {
  const repo = onFeature(files).write({ 'app.txt': 'new\n' });
  const task = await started(repo);
  await finish(repo, task);
  return { repo, task };
}

describe('a true claim is current in the action', () => {
  async function expectCurrent(prepare, afterwards = () => {}) {
    const repo = onFeature({ 'gone.txt': '' });
    await prepare(repo);
    const task = await started(repo);
    await finish(repo, task);
    await afterwards(repo, task);
    repo.commit();
    const { hub } = await hosted(repo);
    const { report, outputs } = await hub.run();
    expect([new Set(validations(report)), outputs['unverified-count']]).toEqual([new Set(['current']), '0']);
    return { repo, hub };
  }

  test('after CRLF conversion', async () => {
    const { repo } = await expectCurrent((repo) =>
      repo.write({ '.gitattributes': '* text=auto\n', 'app.txt': 'a\r\nb\r\n' }),
    );
    expect(repo.git('cat-file', 'blob', 'HEAD:app.txt')).toBe('a\nb');
  });

  test.runIf(HAS_LFS)('with Git LFS', async () => {
    const { repo } = await expectCurrent((repo) => {
      repo.git('lfs', 'install', '--local', '--skip-repo');
      repo.write({ '.gitattributes': '*.bin filter=lfs -text\n', 'model.bin': 'weights' });
    });
    expect(repo.git('cat-file', 'blob', 'HEAD:model.bin')).toContain('git-lfs');
  });

  test('with a submodule', () =>
    expectCurrent((repo) =>
      repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', Repo.create({ a: '' }).path, 'lib'),
    ));

  test('with a deleted file, and no source file is downloaded', async () => {
    const { repo, hub } = await expectCurrent((repo) => repo.write({ 'gone.txt': null }));
    expect(JSON.stringify(hub.requests)).not.toContain(repo.git('rev-parse', 'HEAD:app.txt'));
  });

  test('after a checklist is ticked', () =>
    expectCurrent(
      () => {},
      (repo, { folder }) => edit(repo, `${folder}/review-checklist.md`, (text) => `${text}- [x] Done\n`),
    ));

  test('with a second task finished in the same commit', () =>
    expectCurrent(
      () => {},
      async (repo) => finish(repo, await started(repo, 'Logout')),
    ));
});

test('a claim about other code is stale in check, the hook, the briefing and the action alike', async () => {
  const { repo, task } = await finished();
  repo.write({ 'app.txt': 'broken\n' });
  const report = repo.check();
  expect(report).toMatchObject({ ok: true, findings: [{ code: 'unverified-completion', severity: 'warning' }] });
  expect(validations(report)).toEqual(['stale']);
  expect(repo.guard('task', 'brief', task.taskId, '--json').json.tasks[0].validation).toBe('stale');
  expect(repo.stage().guard('hook', 'pre-commit')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('passed on other code'),
  });

  repo.commit();
  const { hub } = await hosted(repo);
  hub.approve('alice');
  const { outputs, summary, report: fromAction } = await hub.run();
  expect([outputs['unverified-count'], fromAction.findings]).toEqual(['1', report.findings]);
  expect(summary).toMatch(/^<h3>⚠️ .*is marked completed, but its tests passed on other code.*Passed on other code/s);
});

test('a task that was finished before this change is never reported, and is unchecked unless it is touched', async () => {
  const { repo, task } = await finished();
  repo.commit();
  repo.commit({ 'app.txt': 'later\n' });
  const audit = repo.check('--audit');
  expect([validations(audit), codes(audit)]).toEqual([['unchecked'], []]);
  const touched = repo.write({ [`${task.folder}/notes.txt`]: '' }).check();
  expect([validations(touched), codes(touched)]).toEqual([['stale'], []]);
});

test('no claim is checked where other work has joined in', async () => {
  const { repo } = await finished();
  const [before, after] = [repo.head, repo.commit({ 'other.txt': '' })];
  const { hub } = await hosted(repo);
  const push = (ref) => ({ event: 'push', payload: { ref, before, after, repository: { default_branch: 'main' } } });
  const group = { event: 'merge_group', payload: { merge_group: { base_sha: before, head_sha: after } } };
  const runs = await Promise.all(
    [push('refs/heads/feature'), push('refs/heads/main'), group].map((event) => hub.run({}, event)),
  );
  expect(runs.flatMap(({ report }) => validations(report))).toEqual(['stale', 'unchecked', 'unchecked']);
});

describe("a summary from another tool, with wep's digest", () => {
  async function foreign(digestOf) {
    const { repo, task } = await finished();
    const record = JSON.parse(repo.read(task.sidecar));
    const digests = { contractDigest: `sha256:${'1'.repeat(64)}`, codeReviewContentDigest: digestOf(repo, task) };
    Object.assign(record.latestExecution.validationSummary, digests);
    return { repo: repo.write({ [task.sidecar]: JSON.stringify(record) }), task };
  }
  const wepDigest = (repo, { taskId }) => repo.guard('digest', taskId, '--json').json.reviewContentDigest;

  test('is current in the change that completes it, and unchecked afterwards', async () => {
    const { repo, task } = await foreign(wepDigest);
    expect([repo.check(), repo.stage().check('--staged')].flatMap(validations)).toEqual(['current', 'current']);
    repo.commit();
    expect(validations((await (await hosted(repo)).hub.run()).report)).toEqual(['current']);
    expect(edit(repo, task.sidecar, (text) => `${text}\n`).check().sidecars).toMatchObject([
      { validation: 'unchecked', validationCause: expect.stringContaining('Another tool') },
    ]);
  });

  test('is stale with a digest of zeros', async () => {
    const { repo } = await foreign(() => `sha256:${'0'.repeat(64)}`);
    expect([validations(repo.check()), codes(repo.check())]).toEqual([['stale'], ['unverified-completion']]);
  });

  test('is unchecked, with the cause, when the source files cannot be downloaded', async () => {
    const { repo } = await foreign(wepDigest);
    repo.commit();
    const { hub } = await hosted(repo);
    const source = repo.git('rev-parse', 'HEAD:app.txt');
    hub.fault = ({ body }, response) => body.includes(source) && !!response.writeHead(404).end();
    const { report, summary } = await hub.run({}, { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '5' } });
    expect(report.sidecars).toMatchObject([
      { validation: 'unchecked', validationCause: expect.stringContaining('could not be fetched') },
    ]);
    expect(summary).toContain('Not checked.');
  });
});

test.each([
  ['is missing', () => null],
  ['is oversized', (text) => text.padEnd(2 ** 24 + 1)],
  ['has an unclosed fence', (text) => text.replace(/(exit 0\n)```/, '$1')],
])('a task.md that %s is named, and the claim is not current', async (_name, spoil) => {
  const { repo, task } = await finished();
  edit(repo, `${task.folder}/task.md`, spoil);
  expect(validations(repo.check())).toEqual(['unchecked']);
  expect(repo.guard('check').stdout).toMatch(/note: Its tests were not checked\. .*task\.md/);
});

test('the summary says what became of a task, and links each blocker and decision to its line', async () => {
  const repo = onFeature();
  const task = await started(repo);
  repo.commit();
  const { hub } = await hosted(repo);
  hub.approve('alice');
  for (const step of [
    ['note', 'PRIVATE 1', 'PRIVATE 2'],
    ['ask', 'PRIVATE?'],
    ['block', 'PRIVATE!'],
  ]) {
    repo.guard('task', step[0], task.taskId, ...step.slice(1));
  }
  repo.commit();
  const { summary } = await hub.run();
  expect(summary).toMatch(/<code>active<\/code> to <code>blocked<\/code>, 2 new notes.*Not run/);
  const linked = Array.from(summary.matchAll(/continuation\.json#L(\d+)/g), ([, line]) =>
    repo.read(task.sidecar).split('\n')[line - 1].trim(),
  );
  expect(linked).toEqual(['"PRIVATE!"', '"PRIVATE?"']);
  expect(summary.replace(/<details>.*/s, '')).not.toMatch(/PRIVATE|ADVANCED|CURRENT/);
});

test('nor is a task that was finished earlier reported when it is renumbered, or merged into a pushed branch', async () => {
  const { repo, task } = await finished();
  repo.commit();
  repo.commit({ 'app.txt': 'later\n' });
  expect(repo.guard('task', 'renumber', task.folder).code).toBe(0);
  expect(codes(repo.check())).toEqual([]);

  repo.commit();
  const before = repo.branch('other', 'main').commit({ 'other.txt': '' });
  repo.git('branch', '--force', 'main', 'feature');
  repo.git('merge', '--quiet', '--no-edit', 'main');
  const payload = { ref: 'refs/heads/other', before, after: repo.head, repository: { default_branch: 'main' } };
  expect((await (await hosted(repo)).hub.run({}, { event: 'push', payload })).report.findings).toEqual([]);
});
