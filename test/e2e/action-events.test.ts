import { describe, expect, test } from 'vitest';
import { MANIFEST } from '../support/github/runner.ts';
import { REPOSITORY } from '../support/github/server.ts';
import { approved, feature, hosted, OTHER, SIDECAR, update } from '../support/pull.ts';
import { json, record, sidecarPath } from '../support/records.ts';
import { Repo } from '../support/repo.ts';

const ZERO = '0'.repeat(40);
const OLD_FAULT = { base: { [sidecarPath(OTHER)]: '{' } };
const STATUS = { 'review-status': 'current' };

describe('pull requests', () => {
  test.each(['pull_request', 'pull_request_review', 'pull_request_target'])(
    '%s validates the head, not GITHUB_SHA',
    async (event) => {
      const { repo, hub } = await hosted();
      repo.commit({
        [SIDECAR]: json(record('TASK-001-login', { state: 'Active' })),
        [sidecarPath(OTHER)]: '{"schemaVersion":2}',
      });
      const run = await hub.run({}, { event, env: { GITHUB_SHA: hub.tip('main') } });
      expect(run.code).toBe(1);
      expect(run.outputs).toMatchObject({
        valid: 'false',
        'sidecar-count': '2',
        'invalid-count': '1',
        'unsupported-count': '1',
      });
      expect(Object.keys(run.outputs)).toEqual(Object.keys(MANIFEST.outputs));
      expect(run.annotations.filter(({ file }) => file)).toMatchObject([
        { level: 'error', file: SIDECAR, line: '13', col: '14', title: expect.stringContaining('[schema]') },
        { level: 'error', file: sidecarPath(OTHER), title: expect.stringContaining('[unsupported-version]') },
      ]);
      expect(run.log + run.summary + JSON.stringify(run.report)).not.toContain('PRIVATE');
    },
  );

  test('a one-commit checkout with its credentials is neither needed nor changed', async () => {
    const { repo, hub } = await approved();
    repo.commit(update());
    const checkout = Repo.clone(`file://${repo.path}`, '--depth=1');
    checkout.git('config', `http.${hub.url}/.extraheader`, 'AUTHORIZATION: basic other');
    const before = checkout.state();
    const run = await hub.run(
      {},
      { cwd: checkout.path, env: { GIT_CONFIG_GLOBAL: checkout.at('.git/config'), GIT_DIR: checkout.at('.git') } },
    );
    expect(run.outputs['metadata-only']).toBe('true');
    expect(checkout.state()).toEqual(before);
  });

  test.each(['workflow_dispatch', 'workflow_run'])('%s takes the `pull-request` input', async (event) => {
    const { repo, hub } = await approved();
    repo.commit(update());
    const run = await hub.run(
      { ...STATUS, 'pull-request': 7 },
      { event, payload: {}, env: { GITHUB_SHA: hub.tip('main') } },
    );
    expect([run.outputs['metadata-only'], hub.status.state]).toEqual(['true', 'success']);
  });

  test("a fork's read-only token gives the usual results, and warnings that name the permissions", async () => {
    const { repo, hub } = await approved();
    repo.commit({ 'new.txt': 'new\n' });
    hub.isReadOnly = true;
    const run = await hub.run({ ...STATUS, comment: true, 'dismiss-stale': true });
    expect([run.code, run.outputs['change-kind']]).toEqual([0, 'REWORK']);
    expect(run.summary).toContain('new.txt');
    expect(run.annotations.map(({ level, message }) => `${level} ${/\S+: write/.exec(message)}`)).toEqual([
      'warning pull-requests: write',
      'warning statuses: write',
      'warning pull-requests: write',
    ]);
  });

  test('`fail-on` chooses which errors fail the step', async () => {
    const { repo, hub } = await hosted(feature(OLD_FAULT));
    const exits = async () =>
      (await Promise.all(['any', 'changed', 'never'].map((mode) => hub.run({ 'fail-on': mode })))).map(
        ({ code }) => code,
      );
    expect(await exits()).toEqual([1, 0, 0]);
    repo.commit({ [SIDECAR]: '' });
    expect(await exits()).toEqual([1, 1, 0]);
  });
});

describe('push', () => {
  const push = (hub, before, after, ref = 'refs/heads/feature') =>
    hub.run(
      { ...STATUS, 'fail-on': 'changed' },
      { event: 'push', payload: { ref, before, after, repository: { default_branch: 'main' } } },
    );

  test('compares with the previous tip, and posts no status', async () => {
    const { repo, hub } = await hosted(feature(OLD_FAULT));
    const run = await push(hub, repo.head, repo.commit(update()));
    expect([run.code, run.outputs['reviewed-from'], run.outputs['metadata-only']]).toEqual([
      0,
      'previous-push',
      'true',
    ]);
    expect(hub.statuses).toEqual([]);
  });

  test('a new branch is held against the default branch, and the zero ID is never asked for', async () => {
    const { repo, hub } = await hosted(feature(OLD_FAULT));
    const run = await push(hub, ZERO, repo.head);
    expect([run.code, run.outputs['reviewed-from'], run.outputs['review-boundary']]).toEqual([0, 'none', 'UNKNOWN']);
    expect(JSON.stringify(hub.requests)).not.toContain(ZERO);
    expect((await push(hub, ZERO, hub.tip('main'), 'refs/heads/main')).code).toBe(1);
  });

  test('a deleted branch needs no request', async () => {
    const { repo, hub } = await hosted();
    const run = await push(hub, repo.head, ZERO);
    expect([run.code, run.outputs['sidecar-count'], hub.requests]).toEqual([0, '0', []]);
  });

  test('a previous tip that is gone is UNKNOWN, and one with other history is DIVERGED', async () => {
    const { repo, hub } = await hosted();
    const gone = await push(hub, 'a'.repeat(40), repo.head);
    expect(gone.outputs).toMatchObject({ valid: 'true', 'review-boundary': 'UNKNOWN' });
    const orphan = repo.git('commit-tree', '-m', 'orphan', 'main^{tree}');
    expect((await push(hub, orphan, repo.head)).outputs['review-boundary']).toBe('DIVERGED');
  });

  test('an annotated tag is read as its commit', async () => {
    const { repo, hub } = await hosted();
    repo.git('tag', '--message=release', 'v1');
    const run = await push(hub, ZERO, repo.git('rev-parse', 'v1'), 'refs/tags/v1');
    expect([run.report.head, run.outputs['sidecar-count']]).toEqual([repo.head, '2']);
  });
});

test('merge_group succeeds without an approval, and fails for a broken sidecar', async () => {
  const { repo, hub } = await hosted();
  const group = () =>
    hub.run(STATUS, {
      event: 'merge_group',
      payload: { merge_group: { head_sha: repo.head, base_sha: hub.tip('main') } },
    });
  expect((await group()).outputs).toMatchObject({ 'reviewed-from': 'base', 'reviewed-sha': hub.tip('main') });
  expect(hub.status).toMatchObject({ state: 'success', target_url: `${hub.url}/${REPOSITORY}/actions/runs/42` });
  repo.commit({ [SIDECAR]: '[]' });
  await group();
  expect(hub.status.state).toBe('failure');
});

test('any other event validates GITHUB_SHA', async () => {
  const { repo, hub } = await hosted(feature(OLD_FAULT));
  const run = await hub.run(STATUS, { event: 'schedule', payload: {}, env: { GITHUB_SHA: repo.head } });
  expect([run.code, run.outputs['invalid-count'], run.outputs['reviewed-from'], hub.statuses]).toEqual([
    1,
    '1',
    'none',
    [],
  ]);
});

test.each([
  ['fail-on', 'sometimes'],
  ['reviewed-ref', 'main'],
  ['tasks', 'TASK-1 login'],
  ['pull-request', '#7'],
  ['review-status', 'true'],
  ['comment', 'yes'],
  ['github-token', ''],
])('a bad %s fails the step with one line', async (name, value) => {
  const { hub } = await hosted();
  const run = await hub.run({ [name]: value });
  expect([run.code, run.stderr, run.outputs.valid]).toEqual([1, '', 'false']);
  expect(run.annotations).toEqual([{ level: 'error', message: expect.stringContaining(`The input ${name} `) }]);
});

describe('the `pull-request` input', () => {
  test("takes the head that the job pushed, not its event's", async () => {
    const { repo, hub } = await approved();
    const payload = hub.pullPayload();
    repo.commit({ 'unread.txt': '' });
    const run = await hub.run({ ...STATUS, 'pull-request': hub.number }, { payload });
    expect([run.outputs['change-kind'], hub.status.state]).toEqual(['REWORK', 'pending']);
  });

  test('has no say in a merge group', async () => {
    const { repo, hub } = await approved();
    const merge_group = { base_sha: hub.tip('main'), head_sha: repo.branch('queue').commit({ [SIDECAR]: '{' }) };
    const run = await hub.run({ 'pull-request': hub.number }, { event: 'merge_group', payload: { merge_group } });
    expect(run.outputs.valid).toBe('false');
    expect(run.log).not.toContain('Nobody has approved');
  });
});

test('a closed pull request gets no status, dismissal or comment', async () => {
  const { repo, hub, approval } = await approved();
  repo.commit({ 'unread.txt': '' });
  hub.state = 'CLOSED';
  await hub.run({ ...STATUS, 'dismiss-stale': true, comment: true });
  expect([hub.statuses, approval.state, hub.comments]).toEqual([[], 'APPROVED', []]);
});
