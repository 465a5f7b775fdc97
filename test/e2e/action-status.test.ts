import { describe, expect, test } from 'vitest';
import { execute } from '../support/github/graphql.ts';
import { reply } from '../support/github/server.ts';
import { approved, feature, hosted, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { execution, FAKE_TOKEN, sidecar, sidecarPath } from '../support/records.ts';

const STATUS = { 'review-status': 'current' };

describe('a setback after the approval', () => {
  const failed = { ...execution().validationSummary, required: [{ command: 'PRIVATE test', status: 'failed' }] };
  const badNews = sidecar(TASK, { state: 'blocked', blockers: ['PRIVATE'], validationSummary: failed });

  test('takes the place of the tick, is annotated, and holds the status until the reviewer approves again', async () => {
    const { repo, hub, approval } = await approved();
    repo.commit(badNews);
    const run = await hub.run({ ...STATUS, 'dismiss-stale': true });
    expect(run.outputs).toMatchObject({ setbacks: '1', 'metadata-only': 'true', 'review-boundary': 'CURRENT' });
    expect(run.summary).toMatch(/^<h3>⚠️ Look again before merging: .*is now blocked and has a failed test/);
    expect(run.summary).not.toContain('✅');
    const textOf = ({ line }) => repo.read(SIDECAR).split('\n')[line - 1].trim();
    expect(run.annotations.map((found) => [found.level, found.file, textOf(found)])).toEqual(
      ['"state": "blocked",', '{', '"PRIVATE"'].map((text) => ['warning', SIDECAR, text]),
    );
    expect(hub.status).toMatchObject({ state: 'pending', description: expect.stringMatching(/^Setback: alice/) });
    expect([
      approval.state,
      /PRIVATE/.test(run.log + run.summary + JSON.stringify([run.report, hub.statuses])),
    ]).toEqual(['APPROVED', false]);

    hub.approve('alice');
    const again = await hub.run(STATUS);
    expect([again.outputs.setbacks, hub.status.state]).toEqual(['0', 'success']);
    expect(again.annotations).toMatchObject([{ level: 'notice', title: 'Blocker', file: SIDECAR }]);
  });

  test('holds the status for each reviewer who has not seen it, or until it is gone', async () => {
    const { repo, hub } = await approved();
    repo.commit(badNews);
    hub.approve('bob');
    expect((await hub.run(STATUS)).outputs.setbacks).toBe('1');
    expect(hub.status.description).toMatch(/^Setback: alice must/);
    repo.commit(update());
    await hub.run(STATUS);
    expect(hub.status.state).toBe('success');
  });

  test('still counts when GitHub re-points the approval at it, and against a `reviewed-ref`', async () => {
    const { repo, hub, approval, reviewed } = await approved();
    approval.commit = { oid: repo.commit(badNews, '--amend') };
    for (const inputs of [STATUS, { ...STATUS, 'reviewed-ref': reviewed }]) {
      expect([(await hub.run(inputs)).outputs.setbacks, hub.status.state]).toEqual(['1', 'pending']);
    }
  });

  test('is not erased by opening a new run', async () => {
    const { repo, hub } = await approved(feature({ change: sidecar(TASK, { state: 'completed' }) }));
    repo.write(sidecar(TASK, { state: 'completed', validationSummary: failed })).guard('task', 'start', '1');
    repo.commit();
    expect([(await hub.run(STATUS)).outputs.setbacks, hub.status.state]).toEqual(['1', 'pending']);
  });

  test('cannot be hidden from the summary by deleting the sidecar', async () => {
    const { repo, hub } = await approved();
    repo.commit({ [SIDECAR]: null });
    expect((await hub.run(STATUS)).summary).toContain('The sidecar of <code>TASK-001</code> was deleted');
  });

  test('is none where nothing has been reviewed', async () => {
    const { hub } = await hosted(feature({ change: badNews }));
    const run = await hub.run();
    expect([run.outputs.setbacks, run.report.review.tasks[0].setbacks]).toEqual(['0', []]);
  });
});

describe('an earlier success', () => {
  test.each([
    ['tasks', 'login'],
    ['pull-request', '#7'],
    ['review-status', 'curent'],
  ])('does not outlive a run with a bad %s', async (name, value) => {
    const { hub } = await approved();
    hub.statuses.push({ sha: hub.repo.head, state: 'success' });
    expect((await hub.run({ ...STATUS, [name]: value })).code).toBe(1);
    expect(hub.status).toMatchObject({ state: 'error', description: expect.stringContaining(name) });
  });

  test('does not outlive a workflow_run that cannot find its pull request', async () => {
    const { repo, hub } = await approved();
    hub.statuses.push({ sha: repo.head, state: 'success' });
    hub.fault = ({ path }, response) => path.endsWith('/graphql') && !reply(response, 401, { message: 'No' });
    const payload = { workflow_run: { event: 'pull_request', head_sha: repo.head } };
    await hub.run(STATUS, { event: 'workflow_run', payload });
    expect(hub.status.state).toBe('error');
  });

  test("does not outlive a failed workflow_run that carries the base's commit", async () => {
    const { repo, hub } = await approved();
    hub.fault = ({ path }, response) => path.endsWith('/graphql') && !reply(response, 401, { message: 'No' });
    const branch = { head_branch: 'feature', head_repository: { full_name: 'octo/project' } };
    const payload = { workflow_run: { event: 'pull_request_target', head_sha: hub.tip('main'), ...branch } };
    await hub.run(STATUS, { event: 'workflow_run', payload });
    expect([hub.status.state, new Set(hub.statuses.map(({ sha }) => sha))]).toEqual(['error', new Set([repo.head])]);
  });
});

test('a run for an older head judges the present one, and posts only there', async () => {
  const { repo, hub } = await approved();
  const payload = hub.pullPayload();
  const head = repo.commit({ 'unread.txt': '' });
  expect((await hub.run(STATUS, { payload })).report.head).toBe(head);
  expect(hub.statuses.map(({ sha, state }) => [sha, state])).toEqual([
    [head, 'pending'],
    [head, 'pending'],
  ]);
});

describe('pull requests that share a head', () => {
  async function twins() {
    const { repo, hub } = await approved();
    repo.git('branch', 'release', 'main');
    repo.git('branch', 'twin');
    return { repo, hub, twin: hub.openPull({ headBranch: 'twin', baseBranch: 'release' }) };
  }

  test('get the worse result, whichever of them the run is for', async () => {
    const { hub, twin } = await twins();
    const run = await hub.run(STATUS);
    expect([run.outputs['review-boundary'], run.summary]).toEqual(['CURRENT', expect.stringMatching(/^<h3>👀 .*#8/)]);
    expect(hub.status).toMatchObject({
      state: 'pending',
      description: expect.stringMatching(/^#8: Nobody has approved/),
    });
    twin.approve('bob');
    await hub.run(STATUS, { payload: twin.pullPayload() });
    expect(hub.status.state).toBe('success');
  });

  test('lose their success if the base of one changes during the run', async () => {
    const { hub, twin } = await twins();
    twin.approve('bob');
    hub.fault = ({ body }) => void (body.includes('"state":"success"') && Object.assign(twin, { baseBranch: 'main' }));
    await hub.run(STATUS);
    expect(hub.status).toMatchObject({ state: 'pending', description: expect.stringContaining('#8') });
  });

  test('are judged again when one is closed', async () => {
    const { hub, twin } = await twins();
    twin.state = 'CLOSED';
    await hub.run(STATUS, { payload: twin.pullPayload() });
    expect(hub.statuses).toMatchObject([{ sha: hub.repo.head, state: 'success' }]);
  });

  test('are judged again when one moves to another head', async () => {
    const { repo, hub, twin } = await twins();
    const before = repo.head;
    repo.commitOn('twin', { 'other.txt': '' });
    await hub.run(STATUS, { payload: { ...twin.pullPayload(), before } });
    expect(hub.status.state).toBe('success');
  });
});

test.each([
  ['its commit', (hub) => ({ head_sha: hub.repo.head })],
  [
    'its branch, if the commit is an older head',
    (hub) => ({ head_sha: hub.tip('main'), head_branch: 'feature', head_repository: { full_name: 'public/project' } }),
  ],
])("workflow_run finds a fork's pull request by %s", async (_name, runOf) => {
  const { repo, hub } = await approved();
  hub.headRepository = 'public/project';
  repo.commit(update());
  const options = {
    event: 'workflow_run',
    payload: { workflow_run: runOf(hub) },
    env: { GITHUB_SHA: hub.tip('main') },
  };
  expect([(await hub.run(STATUS, options)).outputs['metadata-only'], hub.status.state]).toEqual(['true', 'success']);
});

describe("a credential in one of the pull request's earlier commits", () => {
  test('is an error that says to revoke it and how to take it out', async () => {
    const { repo, hub } = await approved();
    const leaky = repo.commit(sidecar(TASK, { progress: [FAKE_TOKEN] }));
    repo.commit(update());
    const run = await hub.run({ ...STATUS, 'fail-on': 'changed' });
    const message = expect.stringMatching(new RegExp(`^In commit ${leaky.slice(0, 7)}.*Revoke it.*git rebase`));
    expect(run.report.findings).toMatchObject([{ code: 'secret', path: SIDECAR, message }]);
    expect([run.code, hub.status.state]).toEqual([1, 'failure']);
    expect(run.log + run.summary + JSON.stringify(run.report)).not.toContain(FAKE_TOKEN.slice(4));
  });

  test('is found through Git when the API is down', async () => {
    const { repo, hub } = await hosted();
    repo.commit(sidecar(TASK, { progress: [FAKE_TOKEN] }));
    repo.commit(update());
    hub.fault = ({ path }, response) => path.startsWith('/api/') && !reply(response, 502, { message: 'Bad gateway' });
    const run = await hub.run({}, { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '6' } });
    expect([run.code, run.report.findings.map(({ code }) => code)]).toEqual([1, ['secret']]);
  });

  test("is found in a merge commit, and the base's own are not blamed on the branch", async () => {
    const { repo, hub } = await hosted();
    repo.commitOn('main', sidecar(OTHER, { progress: [FAKE_TOKEN] }));
    repo.git('merge', '--no-commit', 'main');
    repo.commit(sidecar(TASK, { progress: [FAKE_TOKEN] }));
    repo.commit(update());
    expect((await hub.run()).report.findings).toMatchObject([{ code: 'secret', path: SIDECAR }]);
  });
});

test('with `fail-on: changed`, old errors get no annotation and no headline, only one folded line', async () => {
  const { repo, hub } = await approved(feature({ base: { [sidecarPath(OTHER)]: '{}' } }));
  repo.commit(update());
  const run = await hub.run({ 'fail-on': 'changed' });
  expect([run.code, run.outputs.valid, run.annotations.map(({ level }) => level)]).toEqual([0, 'false', ['notice']]);
  expect(run.summary).toMatch(/^<h3>✅.*<details><summary>4 older errors in 1 file that this change did not touch\.</s);
});

describe('an API that lags behind the event', () => {
  const IMPATIENT = { CONTINUATION_GUARD_NETWORK_TIMEOUT: '6' };

  test.each(['octo/project', 'private/project'])('does not hide a push to %s', async (headRepository) => {
    const { repo, hub, reviewed } = await approved();
    Object.assign(hub, { headRepository, staleHead: reviewed });
    const head = repo.commit({ 'unread.txt': '' });
    const run = await hub.run(STATUS, { payload: { ...hub.pullPayload(), before: reviewed }, env: IMPATIENT });
    expect([run.report.head, run.outputs['change-kind'], hub.status.state]).toEqual([head, 'REWORK', 'pending']);
  });

  test.each([
    [
      'a dismissal',
      ({ fullDatabaseId }) => ({ action: 'dismissed', review: { id: Number(fullDatabaseId) } }),
      (hub, approval) => hub.dismiss(approval),
    ],
    [
      'a change of base',
      () => ({ action: 'edited', changes: { base: {} } }),
      (hub) => hub.event('BaseRefChangedEvent'),
    ],
  ])('does not hide %s', async (_name, fieldsOf, catchUp) => {
    const { hub, approval } = await approved();
    const options = { payload: { ...hub.pullPayload(), ...fieldsOf(approval) }, env: IMPATIENT };
    await hub.run(STATUS, options);
    expect(hub.status.state).toBe('error');
    catchUp(hub, approval);
    await hub.run(STATUS, options);
    expect(hub.status.state).toBe('pending');
  });
});

test('a pull request that is opened on the same head during a run takes its success back', async () => {
  const { hub } = await approved();
  hub.fault = ({ body }) => void (body.includes('"state":"success"') && hub.openPull());
  await hub.run(STATUS);
  expect(hub.status).toMatchObject({ state: 'pending', description: expect.stringContaining('#8') });
});

test('bad news that cannot be posted fails the step', async () => {
  const { hub } = await hosted();
  hub.fault = ({ path }, response) => path.includes('/statuses/') && !reply(response, 502, { message: 'Bad gateway' });
  const { code, log } = await hub.run(STATUS, { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '6' } });
  expect([code, log.includes('do not rely on an earlier one')]).toEqual([1, true]);
});

test("GraphQL's refusal to show another pull request's private fork does no harm", async () => {
  const { hub } = await approved();
  hub.fault = async ({ body }, response) => {
    if (!body.includes('pullRequests(')) return false;
    const errors = [
      { type: 'FORBIDDEN', message: 'No.', path: ['repository', 'pullRequests', 'nodes', 0, 'headRepository'] },
    ];
    return !reply(response, 200, { ...(await execute(hub, JSON.parse(body))), errors });
  };
  await hub.run(STATUS);
  expect(hub.status.state).toBe('success');
});

test('an approval of a head that is pushed during the run is not dismissed', async () => {
  const { repo, hub } = await hosted();
  hub.fault = ({ body }) => {
    if (!body.includes('reviews(') || hub.reviews.length > 0) return;
    repo.commit({ 'newer.txt': '' });
    hub.approve('alice');
  };
  await hub.run({ ...STATUS, 'dismiss-stale': true }, { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '6' } });
  expect(hub.reviews).toMatchObject([{ state: 'APPROVED' }]);
});

test('a run for a comment does not wait for it, since it may have been deleted', async () => {
  const { hub } = await approved();
  const payload = { ...hub.pullPayload(), action: 'submitted', review: { id: 1, state: 'commented' } };
  await hub.run(STATUS, { event: 'pull_request_review', payload });
  expect(hub.status.state).toBe('success');
});

test('the status names the reviewer whose approval cannot be checked', async () => {
  const { hub } = await approved();
  hub.fault = ({ path }, response) => path.includes('1111') && !reply(response, 404, { message: 'Not Found' });
  hub.approve('bob', { at: '1'.repeat(40) });
  await hub.run(STATUS);
  expect(hub.status).toMatchObject({ state: 'error', description: expect.stringContaining('approval by bob') });
});

test("a late run for a private fork's earlier head still dismisses an outdated approval", async () => {
  const { repo, hub, approval, reviewed } = await approved();
  hub.headRepository = 'private/project';
  const payload = hub.pullPayload();
  repo.commit({ 'unread.txt': '' });
  await hub.run({ 'dismiss-stale': true }, { payload });
  expect([payload.pull_request.head.sha, approval.state]).toEqual([reviewed, 'DISMISSED']);
});
