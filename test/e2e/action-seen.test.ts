import { describe, expect, test } from 'vitest';
import { PUBLIC_FORK, reply } from '../support/github/server.ts';
import { approved, feature, hosted, lines, TASK, update } from '../support/pull.ts';
import { sidecar } from '../support/records.ts';

const STATUS = { 'review-status': 'current' };
const BASE_UPDATE = { 'review-status': 'base-update' };
const IMPATIENT = { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '6' } };

const rework = (repo, ...options) => repo.commit({ 'app.txt': lines({ 2: 'reworked' }) }, ...options);

function updateBranch(repo) {
  repo.commitOn('main', { 'readme.txt': 'newer\n' });
  repo.git('merge', '--quiet', '--no-edit', 'main');
  return repo.head;
}

/** Pushes unread work, amends it with a force-push, and lets GitHub re-point the approval at the result. */
function repointOverUnreadWork({ repo, hub, approval }) {
  const unread = rework(repo);
  hub.activity.record();
  approval.commit = { oid: repo.commit(update(), '--amend') };
  hub.forcePushed(unread);
}

describe('an approval that GitHub re-pointed', () => {
  test.each(['octo/project', PUBLIC_FORK])('is compared with the head that was reviewed, in %s', async (repository) => {
    const pull = await approved();
    pull.hub.headRepository = repository;
    repointOverUnreadWork(pull);
    const run = await pull.hub.run(STATUS);
    expect([run.labels, run.outputs['reviewed-sha'], pull.hub.status.state]).toEqual([
      'NEWER_CHANGES NEWER_CHANGES ADVANCED REWORK',
      pull.reviewed,
      'pending',
    ]);
  });

  test('at an "Update branch" is a base update', async () => {
    const { repo, hub, approval } = await approved();
    approval.commit = { oid: updateBranch(repo) };
    expect([(await hub.run(STATUS)).outputs['change-kind'], hub.status.state]).toEqual(['BASE_UPDATE', 'pending']);
    await hub.run(BASE_UPDATE);
    expect(hub.status.state).toBe('success');
  });

  test('at an amended sidecar stays fresh', async () => {
    const { repo, hub, approval, reviewed } = await approved();
    approval.commit = { oid: repo.commit(update(), '--amend') };
    hub.forcePushed(reviewed);
    expect([(await hub.run(STATUS)).outputs['metadata-only'], hub.status.state]).toEqual(['true', 'success']);
  });

  test('is found on a later page of the activity', async () => {
    const pull = await approved();
    repointOverUnreadWork(pull);
    const { head } = pull.repo;
    for (let count = 0; count < 110; count++) pull.hub.activity.add('refs/heads/feature', head, head);
    expect((await pull.hub.run(STATUS)).outputs['reviewed-sha']).toBe(pull.reviewed);
  });

  test('is not suspected when the force-push came before it', async () => {
    const { repo, hub } = await hosted();
    const before = repo.head;
    hub.activity.record();
    rework(repo, '--amend');
    hub.forcePushed(before);
    hub.approve('alice');
    expect((await hub.run()).labels).toBe('CURRENT CURRENT UNCHANGED NO_CHANGE');
  });
});

describe('activity that lags', () => {
  test('is UNKNOWN if it may hide a re-pointing', async () => {
    const { repo, hub, approval } = await approved();
    approval.commit = { oid: updateBranch(repo) };
    hub.activity.lag = 1;
    const run = await hub.run({ ...BASE_UPDATE, 'dismiss-stale': true }, IMPATIENT);
    expect([run.outputs['review-boundary'], hub.status.state, approval.state]).toEqual([
      'UNKNOWN',
      'error',
      'APPROVED',
    ]);
  });

  test('is UNKNOWN if it is still empty after a force-push, and harmless if nothing shows a later push', async () => {
    const pull = await approved();
    pull.hub.activity.lag = 9;
    await pull.hub.run(STATUS, IMPATIENT);
    expect(pull.hub.status.state).toBe('success');
    repointOverUnreadWork(pull);
    await pull.hub.run({ ...STATUS, 'dismiss-stale': true }, IMPATIENT);
    expect([pull.hub.status.state, pull.approval.state]).toEqual(['error', 'APPROVED']);
  });

  test('is read again, and does no harm once it has caught up', async () => {
    const { repo, hub, approval } = await approved();
    approval.commit = { oid: updateBranch(repo) };
    let reads = 0;
    hub.fault = ({ path }) => {
      if (path.endsWith('/activity')) hub.activity.lag = reads++ === 0 ? 1 : 0;
    };
    expect((await hub.run({}, IMPATIENT)).outputs['change-kind']).toBe('BASE_UPDATE');
  });

  test('does no harm to an approval of a commit that it lists', async () => {
    const { repo, hub } = await approved();
    repo.commit(update());
    hub.activity.lag = 1;
    await hub.run(STATUS, IMPATIENT);
    expect(hub.status.state).toBe('success');
  });
});

describe('where the activity is refused', () => {
  const inPrivateFork = async () => {
    const pull = await approved();
    pull.hub.headRepository = 'private/project';
    return pull;
  };

  test('an approval with no sign of re-pointing is trusted', async () => {
    const { repo, hub } = await inPrivateFork();
    repo.commit(update());
    await hub.run(STATUS);
    expect(hub.status.state).toBe('success');
  });

  test('one at a later force-push is not fresh, and its guess gives no CURRENT', async () => {
    const pull = await inPrivateFork();
    repointOverUnreadWork(pull);
    const run = await pull.hub.run(BASE_UPDATE);
    expect(run.outputs).toMatchObject({ 'review-boundary': 'DIVERGED', 'metadata-only': 'false' });
    expect(pull.hub.status).toMatchObject({ state: 'pending', description: expect.stringContaining('alice') });
    pull.hub.approve('alice');
    await pull.hub.run(STATUS);
    expect(pull.hub.status.state).toBe('success');
  });

  test('nor is one at the push that started the run, even before the timeline lists it', async () => {
    const { repo, hub, approval, reviewed } = await inPrivateFork();
    approval.commit = { oid: rework(repo, '--amend') };
    const pull = { ...hub.pullPayload().pull_request, updated_at: hub.activity.now() };
    const options = { payload: { pull_request: pull, before: reviewed, after: repo.head } };
    await hub.run(STATUS, options);
    expect(hub.status.state).toBe('pending');
    hub.approve('alice');
    await hub.run(STATUS, options);
    expect(hub.status.state).toBe('success');
  });

  test('nor is one at a later merge, even under `base-update`', async () => {
    const { repo, hub, approval, reviewed } = await inPrivateFork();
    approval.commit = { oid: updateBranch(repo) };
    expect([(await hub.run(BASE_UPDATE)).outputs['reviewed-sha'], hub.status.state]).toEqual([reviewed, 'pending']);
  });

  test('one whose first commit is lost is UNKNOWN', async () => {
    const { repo, hub, approval } = await inPrivateFork();
    approval.commit = { oid: rework(repo, '--amend') };
    hub.forcePushed(null);
    expect([(await hub.run(STATUS)).outputs['review-boundary'], hub.status.state]).toEqual(['UNKNOWN', 'error']);
  });
});

describe('a stacked pull request', () => {
  /** `child` is approved on top of `feature`, which is its base. */
  async function stack(change = { 'child.txt': 'child\n' }) {
    const repo = feature({ change: { 'new.txt': lines() } }).branch('child');
    repo.commit(change);
    const { hub } = await hosted(repo);
    Object.assign(hub, { headBranch: 'child', baseBranch: 'feature' });
    return { repo, hub, approval: hub.approve('alice') };
  }

  function landParent({ repo, hub }, how) {
    repo.git('switch', '--quiet', 'main');
    repo.git('merge', '--quiet', '--no-commit', how, 'feature');
    // With the usual message, a squashed commit could get the ID of the parent's own.
    repo.git('commit', '--quiet', '--message=Land the parent');
    repo.git('switch', '--quiet', 'child');
    repo.git('branch', '--delete', '--force', 'feature');
    hub.baseBranch = 'main';
    hub.event('AutomaticBaseChangeSucceededEvent', { oldBase: 'feature' });
  }

  function dropParentsWork({ repo, hub }) {
    repo.git('switch', '--quiet', 'feature');
    repo.commit({ 'app.txt': lines() }, '--amend');
    repo.git('switch', '--quiet', 'child');
    hub.event('BaseRefForcePushedEvent');
  }

  test.each(['--no-ff', '--squash'])(
    'keeps its approval under `base-update` when its parent lands by %s',
    async (how) => {
      const pull = await stack();
      const { hub, approval } = pull;
      landParent(pull, how);
      const run = await hub.run({ ...BASE_UPDATE, 'dismiss-stale': true });
      expect([run.outputs['change-kind'], hub.status.state, approval.state]).toEqual([
        'BASE_UPDATE',
        'success',
        'APPROVED',
      ]);
      expect([(await hub.run(STATUS)).outputs['review-boundary'], hub.status.state]).toEqual([
        'NEWER_CHANGES',
        'pending',
      ]);
      hub.approve('alice');
      await hub.run(STATUS);
      expect(hub.status.state).toBe('success');
    },
  );

  test('must be read again when it now brings in work that its base has dropped, until it is restacked', async () => {
    const pull = await stack();
    const { repo, hub, approval } = pull;
    dropParentsWork(pull);
    expect((await hub.run(BASE_UPDATE)).report.review.filesToReview).toEqual(['app.txt']);
    expect(hub.status.state).toBe('pending');
    const before = repo.head;
    repo.git('rebase', '--quiet', '--onto', 'feature', 'HEAD^');
    approval.commit = { oid: repo.head };
    hub.forcePushed(before);
    expect([(await hub.run(BASE_UPDATE)).outputs['change-kind'], hub.status.state]).toEqual(['BASE_UPDATE', 'success']);
  });

  describe('that edits a file which its parent added', () => {
    const DISMISSING = { ...BASE_UPDATE, 'dismiss-stale': true };
    const editing = () => stack({ 'new.txt': lines({ 10: 'child' }) });

    function restack({ repo, hub, approval }, onto) {
      const before = repo.head;
      repo.git('rebase', '--quiet', '--onto', onto, 'HEAD^');
      approval.commit = { oid: repo.head };
      hub.forcePushed(before);
    }

    test('keeps its approval when both are rebased and the parent then lands', async () => {
      const pull = await editing();
      pull.repo.commitOn('main', { 'readme.txt': 'newer\n' });
      pull.repo.git('rebase', '--quiet', 'main', 'feature');
      pull.repo.git('switch', '--quiet', 'child');
      pull.hub.event('BaseRefForcePushedEvent');
      restack(pull, 'feature');
      landParent(pull, '--no-ff');
      await pull.hub.run(DISMISSING);
      expect([pull.hub.status.state, pull.approval.state]).toEqual(['success', 'APPROVED']);
    });

    test('waits to be rebased after the parent is squashed, and is dismissed only for a change of its own', async () => {
      const pull = await editing();
      const { repo, hub, approval } = pull;
      landParent(pull, '--squash');
      const waiting = repo.head;
      await hub.run(DISMISSING);
      expect([hub.status.state, hub.status.description]).toEqual(['pending', expect.stringMatching(/^Rebase/)]);
      restack(pull, 'main');
      await hub.run(DISMISSING);
      expect([hub.status.state, approval.state]).toEqual(['success', 'APPROVED']);

      repo.git('reset', '--quiet', '--hard', waiting);
      repo.commit({ 'new.txt': lines({ 10: 'unread' }) });
      await hub.run(DISMISSING);
      expect([hub.status.state, approval.state]).toEqual(['pending', 'DISMISSED']);
    });
  });

  test.each([401, 408])("is UNKNOWN, and is not dismissed, if the old base's activity answers %i", async (status) => {
    const pull = await stack();
    landParent(pull, '--squash');
    pull.hub.fault = ({ path }, response) => path.endsWith('/activity') && !reply(response, status, { message: 'No' });
    await pull.hub.run({ ...BASE_UPDATE, 'dismiss-stale': true }, IMPATIENT);
    expect([pull.hub.status.state, pull.approval.state]).toEqual(['error', 'APPROVED']);
  });

  test("is UNKNOWN, and is not dismissed, while the old base's activity lags", async () => {
    const pull = await stack();
    landParent(pull, '--squash');
    pull.hub.activity.entries.pop();
    await pull.hub.run({ ...BASE_UPDATE, 'dismiss-stale': true }, IMPATIENT);
    expect([pull.hub.status.state, pull.approval.state]).toEqual(['error', 'APPROVED']);
  });

  test.each([
    ['conflicts', { consumed: 3 }],
    ['merges into a version that only the action has seen', { progress: ['parent'] }],
  ])("keeps its approval when its parent's update of their sidecar %s", async (_name, fields) => {
    const { repo, hub } = await stack();
    repo.commit(update());
    hub.approve('alice');
    repo.commitOn('feature', sidecar(TASK, fields));
    landParent({ repo, hub }, '--squash');
    repo.git('reset', '--soft', 'main');
    repo.commit();
    expect([(await hub.run(BASE_UPDATE)).outputs['change-kind'], hub.status.state]).toEqual(['BASE_UPDATE', 'success']);
  });

  test("loses its approval if the old base's tip cannot be learnt", async () => {
    const pull = await stack();
    landParent(pull, '--squash');
    pull.hub.fault = ({ path, url }, response) => {
      if (!path.endsWith('/activity') || !url.includes('feature')) return false;
      reply(response, 404, { message: 'Not Found' });
      return true;
    };
    expect([(await pull.hub.run(BASE_UPDATE)).outputs['reviewed-from'], pull.hub.status.state]).toEqual([
      'base',
      'pending',
    ]);
  });
});
