import { describe, expect, test } from 'vitest';
import { reply } from '../support/github/server.ts';
import { POSIX } from '../support/process.ts';
import { approved, feature, hosted, lines, OTHER, SIDECAR, update } from '../support/pull.ts';
import { documents, sidecarPath } from '../support/records.ts';
import { replaceInGit } from '../support/spy.ts';

const STATUS = { 'review-status': 'current' };
const IMPATIENT = { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '2' } };

const FAULTS = {
  'fails with 500': (response) => reply(response, 500, { message: 'Server Error' }),
  'limits the rate': (response) => reply(response, 403, { message: 'API rate limit exceeded' }, { 'retry-after': '0' }),
  'drops the connection': (response) => response.destroy(),
  'cuts its answer off': (response) => {
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': 99 });
    response.write('{"data":', () => response.destroy());
  },
  stalls: () => {},
};

/** Each kind of request that a run makes. A blob fetch is the one that has no depth. */
const STEPS = {
  'the pull request': ({ body }) => body.includes('headRefOid'),
  'the reviews': ({ body }) => body.includes('reviews('),
  'the timeline': ({ body }) => body.includes('timelineItems('),
  'the activity': ({ path }) => path.endsWith('/activity'),
  'the merge base': ({ path }) => path.includes('/compare/'),
  'the reviewed commit': ({ body }, reviewed) => body.includes(`want ${reviewed}`),
  'the head': ({ path }) => path.endsWith('/info/refs'),
  'the sidecars': ({ body }) => body.includes('want ') && !body.includes('deepen'),
};

function breakAt(hub, isStep, fault) {
  const hits = [];
  hub.fault = (request, response) => {
    if (!isStep(request, hits.length)) return false;
    hits.push(request);
    fault(response);
    return true;
  };
  return hits;
}

describe.each(Object.keys(STEPS))('at the request for %s', (step) => {
  test('no fault of the server ends in CURRENT, or leaves a success standing', async () => {
    const repo = feature();
    const reviewed = repo.head;
    repo.commit(update());
    const isFatal = step === 'the head' || step === 'the sidecars';
    const tries = Object.entries(FAULTS).map(async ([name, fault]) => {
      const { hub } = await hosted(repo);
      const approval = hub.approve('alice', { at: reviewed });
      hub.statuses.push({ sha: repo.head, state: 'success' });
      breakAt(hub, (request) => STEPS[step](request, reviewed), fault);
      const run = await hub.run({ ...STATUS, 'dismiss-stale': true }, IMPATIENT);
      const { valid, 'metadata-only': metadataOnly } = run.outputs;
      expect(
        {
          labels: run.labels,
          metadataOnly,
          status: hub.status.state,
          approval: approval.state,
          code: run.code,
          valid,
          stderr: run.stderr,
        },
        name,
      ).toEqual({
        labels: 'UNKNOWN UNKNOWN UNKNOWN UNKNOWN',
        metadataOnly: 'false',
        status: 'error',
        approval: 'APPROVED',
        code: Number(isFatal),
        valid: String(!isFatal),
        stderr: '',
      });
    });
    await Promise.all(tries);
  });
});

test('with the API down, validation still runs, with every sidecar changed, after three tries', async () => {
  const { hub } = await approved(feature({ base: { [sidecarPath(OTHER)]: '{' } }));
  const hits = breakAt(hub, ({ path }) => path.startsWith('/api/'), FAULTS['fails with 500']);
  const run = await hub.run({ 'fail-on': 'changed' }, IMPATIENT);
  expect([run.code, run.report.sidecars.map(({ changed }) => changed)]).toEqual([1, [true, true]]);
  expect(run.summary).toContain('answered 500');
  expect(hits.filter(STEPS['the reviews'])).toHaveLength(3);
});

test.each(['the reviews', 'the activity', 'the merge base', 'the head', 'the sidecars'])(
  'a fault that passes does no harm at %s',
  async (step) => {
    const { repo, hub } = await approved();
    repo.commit(update());
    const hits = breakAt(hub, (request, count) => count < 2 && STEPS[step](request), FAULTS['limits the rate']);
    expect((await hub.run({}, IMPATIENT)).outputs['metadata-only']).toBe('true');
    expect(hits).toHaveLength(2);
  },
);

test('a rate limit that lasts is not waited out, nor taken for a missing permission', async () => {
  const { hub } = await approved();
  const hits = breakAt(
    hub,
    ({ path }) => path.includes('/statuses/'),
    (response) => reply(response, 403, { message: 'Forbidden' }, { 'retry-after': '3600' }),
  );
  const run = await hub.run(STATUS);
  expect([run.code, hits.length]).toEqual([0, 2]);
  expect(run.annotations).toEqual([
    { level: 'warning', message: expect.stringMatching(/^(?!.*statuses: write).*rate limit/) },
  ]);
});

test.each([
  ['a null commit', (hub) => hub.approve('bob', { at: null }), 'no longer has the commit'],
  ['a null author', (hub) => hub.approve(null), 'no longer has an account'],
  ['a commit that is gone', (hub) => hub.approve('bob', { at: 'b'.repeat(40) }), 'bbbbbbb'],
  ['a null review', (hub) => hub.reviews.push(null), 'incomplete'],
  ['a deleted base', (hub) => hub.repo.git('branch', '--delete', '--force', 'main'), 'base branch is gone'],
])('%s is UNKNOWN with the cause, and validation still runs', async (_name, spoil, cause) => {
  const { hub } = await approved(feature({ change: { [SIDECAR]: '{' } }));
  spoil(hub);
  const run = await hub.run(STATUS);
  expect(run.report.review).toMatchObject({ reviewBoundary: 'UNKNOWN', cause: expect.stringContaining(cause) });
  expect([run.outputs['invalid-count'], hub.status.state]).toEqual(['1', 'error']);
});

test("a deleted stranger's approval does not block a pull request that a member approved", async () => {
  const { hub } = await approved();
  hub.approve(null, { canPush: false });
  await hub.run(STATUS);
  expect(hub.status.state).toBe('success');
});

test('a broken configuration fails the step and the status', async () => {
  const { hub } = await approved(feature({ change: { '.continuation-guard.json': '{"exlude":[]}' } }));
  const run = await hub.run(STATUS);
  expect([run.code, run.outputs.valid, hub.status.state]).toEqual([1, 'false', 'error']);
  expect(run.annotations[0].message).toContain('did you mean "exclude"');
});

test.runIf(POSIX)('a Git too old for the merge is UNKNOWN', async () => {
  const { repo, hub } = await approved();
  repo.commitOn('main', { 'app.txt': lines({ 15: 'base' }) });
  repo.git('rebase', '--quiet', 'main');
  const env = replaceInGit(['merge-tree', 'version'], 'echo git version 2.37.1; [ $1 = version ] || exit 129');
  expect((await hub.run({}, { env })).report.review).toMatchObject({
    changeKind: 'UNKNOWN',
    cause: expect.stringContaining('Git 2.38'),
  });
});

test('with GraphQL down, a pull request that is given by number still loses its success', async () => {
  const { repo, hub } = await approved();
  hub.statuses.push({ sha: repo.head, state: 'success' });
  breakAt(hub, ({ path }) => path.endsWith('/graphql'), FAULTS['fails with 500']);
  const run = await hub.run(
    { ...STATUS, 'pull-request': hub.number },
    { ...IMPATIENT, event: 'workflow_run', payload: {} },
  );
  expect([hub.status.state, run.outputs['sidecar-count']]).toEqual(['error', '2']);
});

test("a run that fails replaces the last one's comment, and says why in the summary", async () => {
  const { repo, hub } = await approved();
  await hub.run({ comment: true });
  repo.commit({ '.continuation-guard.json': '{"exclude":[],}' });
  const { summary } = await hub.run({ comment: true });
  for (const text of [summary, hub.comments[0].body]) expect(text).toMatch(/Do not rely.*trailing comma/s);
});

test('a token with a line break in it is refused, and not quoted', async () => {
  const { hub } = await approved();
  const { code, log } = await hub.run({ 'github-token': 'PRIVATE\nPRIVATE' });
  expect([code, log.includes('line break'), log.includes('PRIVATE')]).toEqual([1, true, false]);
});

test.each(['RATE_LIMIT', 'RATE_LIMITED'])('a GraphQL error of type %s is tried again', async (type) => {
  const { hub } = await approved();
  const limit = (response) => reply(response, 200, { errors: [{ type, message: 'Wait.' }] }, { 'retry-after': '0' });
  const hits = breakAt(hub, (request, count) => count < 1 && STEPS['the reviews'](request), limit);
  await hub.run(STATUS, IMPATIENT);
  expect([hits.length, hub.status.state]).toEqual([1, 'success']);
});

test("with the API down, a task number that the base's tip has taken is still found", async () => {
  const { repo, hub } = await approved();
  repo.commitOn('main', documents('TASK-001-export'));
  breakAt(hub, ({ path }) => path.startsWith('/api/'), FAULTS['fails with 500']);
  const run = await hub.run({}, IMPATIENT);
  expect(run.report.findings).toMatchObject([{ code: 'duplicate-task', path: SIDECAR }]);
  expect(run.outputs.valid).toBe('false');
});
