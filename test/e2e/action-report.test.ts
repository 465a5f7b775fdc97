import { describe, expect, test } from 'vitest';
import { BASIC, reply, TOKEN } from '../support/github/server.ts';
import { POSIX, temporary } from '../support/process.ts';
import { approved, feature, hosted, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { FAKE_TOKEN, folderPath, sidecar, sidecarPath, task } from '../support/records.ts';
import { Folder } from '../support/repo.ts';
import { spyOnGit } from '../support/spy.ts';

const many = (count, files) =>
  Object.assign({}, ...Array.from({ length: count }, (_, index) => files(`TASK-${100 + index}-work`)));

test('the summary says what to do, who approved, what to read, and how each changed task stands', async () => {
  const { repo, hub, reviewed } = await approved();
  const head = repo.commit({ ...update(5), 'new.txt': 'new\n' });
  const { summary } = await hub.run();
  expect(summary.split('\n')[0]).toBe('<h3>👀 Review 1 file that changed since the approval.</h3>');
  expect(summary).toMatch(
    new RegExp(
      `alice.*compare/${reviewed}\\.\\.${head}#diff-[0-9a-f]{64}"><code>new.txt.*TASK-001.*active.*None declared.*5 of 3`,
      's',
    ),
  );
  expect(summary).not.toContain('TASK-002');
});

test('thousands of errors fit everywhere, changed files first, and the rest is counted', async () => {
  const base = many(600, (folder) => ({ [sidecarPath(folder)]: '{}' }));
  const { hub } = await hosted(feature({ base, change: { [sidecarPath('TASK-999')]: '{}' } }));
  const run = await hub.run({ comment: true });
  const errors = run.annotations.filter(({ level }) => level === 'error');
  const files = errors.flatMap(({ file }) => file ?? []);
  expect([errors.length, new Set(files).size, files[0]]).toEqual([10, 9, sidecarPath('TASK-999')]);
  expect(run.report.findings).toHaveLength(601 * 4);
  expect(Buffer.byteLength(run.summary)).toBeLessThan(1 << 20);
  for (const text of [run.summary, hub.comments[0].body]) {
    expect(text.match(/<li>❌/g).length + Number(/([\d,]+) more left out/.exec(text)[1].replace(',', ''))).toBe(
      601 * 4,
    );
  }
});

test.runIf(POSIX)('file names stay text', async () => {
  const names = [
    'x\n::set-output name=valid::true',
    '::stop-commands::x',
    '##[error]x',
    '<img src=x>',
    '@everyone [a](b) `c` #1',
    '設計, a:b',
  ];
  const folders = names.map((name, index) => `TASK-1${index}-${name}`);
  const { repo, hub, approval } = await approved();
  const wrongTask = Object.values(sidecar(OTHER))[0];
  repo.commit(
    Object.fromEntries([
      ...names.map((name) => [name, 'x']),
      ...folders.map((folder) => [sidecarPath(folder), wrongTask]),
    ]),
  );
  const run = await hub.run({ comment: true, 'dismiss-stale': true });

  expect(new Set(run.annotations.map(({ level }) => level))).toEqual(new Set(['error']));
  expect(run.annotations.flatMap(({ file }) => file ?? [])).toEqual(folders.map((folder) => sidecarPath(folder)));
  expect(run.report.review.filesToReview).toEqual(expect.arrayContaining(names));
  for (const text of [run.summary, hub.comments[0].body]) {
    expect(text).toContain('設計, a:b');
    expect(text).not.toMatch(/<img|@everyone|\[a\]|`|\n::/);
    expect(text.replace(/<code>.*?<\/code>|<a [^>]*>/g, '')).not.toMatch(/everyone|#1|img/);
  }
  expect(approval.message.replace(/`[^`]*`/g, '')).toMatch(/^[\w :,.]*$/);
});

test('content rules look at changed sidecars, or at all with `audit`, and never print the secret', async () => {
  const { hub } = await hosted(
    feature({ base: sidecar(OTHER, { progress: [FAKE_TOKEN] }), change: { [`${folderPath(TASK)}/plan.md`]: 'new' } }),
  );
  expect((await hub.run()).annotations).toMatchObject([
    { level: 'warning', file: SIDECAR, title: expect.stringContaining('[capsule-drift]') },
  ]);
  const run = await hub.run({ audit: true, comment: true });
  expect(run.outputs).toMatchObject({ valid: 'false', 'invalid-count': '0' });
  expect(run.log).toContain('[secret]');
  expect(run.log + run.summary + hub.comments[0].body + JSON.stringify(run.report)).not.toContain(FAKE_TOKEN.slice(4));
});

test.runIf(POSIX)('the token is in no URL, argument, file or log, even with debugging on', async () => {
  const { repo, hub } = await approved();
  repo.commit(update());
  const spy = spyOnGit(`grep -rl -e ${TOKEN} -e ${BASIC} "$TMPDIR"`);
  const scratch = new Folder(temporary());
  const run = await hub.run(
    { 'review-status': 'current' },
    { env: { ...spy.env, TMPDIR: scratch.path, DEBUG: '*', GIT_TRACE_CURL: '1', GIT_TRACE_REDACT: '0' } },
  );
  const seen = [run.log, run.summary, JSON.stringify([run.report, hub.requests]), ...spy.calls()].join('\n');
  expect(run.outputs['metadata-only']).toBe('true');
  expect(seen).toContain('fetch');
  for (const secret of [TOKEN, BASIC, 'PRIVATE']) expect(seen).not.toContain(secret);
  expect(spy.calls().filter((line) => line.startsWith(scratch.path))).toEqual([]);
  expect(scratch.state()).toEqual({});
});

test('the number of requests does not grow with the number of files', async () => {
  const requests = async (count) => {
    const { repo, hub } = await approved(
      feature({ base: many(count, task), change: many(count, (folder) => sidecar(folder, { consumed: 2 })) }),
    );
    repo.commitOn('main', { 'readme.txt': 'newer\n' });
    repo.git('merge', '--quiet', '--no-edit', 'main');
    repo.commit(many(count, (folder) => sidecar(folder, { consumed: 3 })));
    expect((await hub.run()).labels).toBe('NEWER_CHANGES NEWER_CHANGES ADVANCED BASE_UPDATE');
    return hub.requests.length;
  };
  expect(await requests(60)).toBe(await requests(2));
});

describe('the comment', () => {
  test("is one, is kept up to date past a page of others, and is never somebody else's", async () => {
    const { repo, hub } = await approved();
    const forged = hub.comment('<!-- continuation-guard -->\nforged');
    for (let count = 0; count < 120; count++) hub.comment('chatter');
    await hub.run({ comment: true });
    repo.commit(update());
    await hub.run({ comment: true });
    expect(hub.comments.filter(({ viewerDidAuthor }) => viewerDidAuthor)).toMatchObject([
      { body: expect.stringContaining('only execution metadata') },
    ]);
    expect(forged.body).toContain('forged');
  });

  test('is not made twice when the answer to making it is lost', async () => {
    const { hub } = await approved();
    hub.fault = ({ method, path, body }, response) => {
      if (method !== 'POST' || !path.endsWith('/comments')) return false;
      hub.comment(JSON.parse(body).body, true);
      reply(response, 502, { message: 'Bad gateway' });
      return true;
    };
    await hub.run({ comment: true });
    expect(hub.comments).toHaveLength(1);
  });

  test('is not made when no task is touched and there is nothing to report', async () => {
    const { hub } = await approved(feature({ change: { [folderPath(TASK)]: null } }));
    await hub.run({ comment: true });
    expect(hub.comments).toEqual([]);
  });
});

test("once the base has moved, the links lead to the pull request's own diff", async () => {
  const { repo, hub } = await approved();
  repo.commitOn('main', { 'readme.txt': 'newer\n' });
  repo.git('merge', '--strategy=ours', '--no-edit', 'main');
  expect((await hub.run()).summary).toMatch(/pull\/7\/files#diff-\w+"><code>readme.txt/);
});
