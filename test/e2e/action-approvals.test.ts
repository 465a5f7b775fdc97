import { describe, expect, test } from 'vitest';
import { approved, feature, hosted, lines, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { folderPath, sidecar, sidecarPath } from '../support/records.ts';

const STATUS = { 'review-status': 'current' };
const rework = (repo, ...options) => repo.commit({ 'app.txt': lines({ 2: 'reworked' }) }, ...options);

describe('whose approval counts', () => {
  test("a private member's does, and a stranger's does not", async () => {
    const { repo, hub } = await hosted();
    hub.approve('stranger', { canPush: false, authorAssociation: 'MEMBER' });
    const alone = await hub.run(STATUS);
    expect([alone.outputs['reviewed-from'], hub.status.state]).toEqual(['base', 'pending']);
    expect(alone.summary).toContain('Nobody has approved');
    hub.approve('member', { authorAssociation: 'NONE' });
    expect((await hub.run(STATUS)).outputs).toMatchObject({ 'reviewed-from': 'approval', 'reviewed-sha': repo.head });
    expect(hub.status).toMatchObject({ state: 'success', context: 'continuation-guard/review' });
  });

  test('a later comment or draft keeps it, and a request for changes ends it', async () => {
    const { hub } = await approved();
    hub.review('alice', 'COMMENTED');
    const draft = hub.review('alice', 'PENDING');
    expect((await hub.run()).outputs['reviewed-from']).toBe('approval');
    hub.approve('alice');
    Object.assign(draft, { state: 'CHANGES_REQUESTED', submittedAt: '2026-06-01T00:00:00Z' });
    expect((await hub.run()).outputs['reviewed-from']).toBe('base');
  });

  test('reviews and events are read to the last page', async () => {
    const { repo, hub } = await hosted();
    for (let count = 0; count < 230; count++) {
      hub.review(`reader${count}`, 'COMMENTED');
      hub.forcePushed(repo.git('rev-parse', 'main'), null);
    }
    hub.approve('alice');
    expect((await hub.run()).outputs['reviewed-from']).toBe('approval');
    hub.event('BaseRefChangedEvent');
    expect((await hub.run()).outputs['reviewed-from']).toBe('base');
  });

  test('of several, the one that leaves least to review, with a row for each', async () => {
    const { repo, hub } = await approved();
    const second = rework(repo);
    hub.approve('bob');
    repo.commit(update());
    const run = await hub.run(STATUS);
    expect(run.outputs).toMatchObject({ 'reviewed-sha': second, 'metadata-only': 'true' });
    expect(run.summary).toMatch(/alice.*1 file to review.*\n.*bob.*Only execution metadata/);
    expect(hub.status).toMatchObject({ state: 'pending', description: 'Out of date: alice must look again.' });
  });

  test('one that a push dismissed is used, and one that a person dismissed is not', async () => {
    const { repo, hub, approval, reviewed } = await approved();
    repo.commit(update());
    hub.dismiss(approval, { byPush: true });
    const run = await hub.run(STATUS);
    expect(run.outputs).toMatchObject({
      'reviewed-from': 'dismissed-approval',
      'reviewed-sha': reviewed,
      'metadata-only': 'true',
    });
    expect(run.summary).toContain('Approve again, with nothing new to read');
    expect(hub.status.state).toBe('pending');
    hub.dismiss(hub.approve('alice'));
    expect((await hub.run()).outputs['reviewed-from']).toBe('base');
  });

  test('a change of base by a person voids earlier approvals, though the head is the same', async () => {
    const { hub, approval } = await approved();
    hub.event('BaseRefChangedEvent', { createdAt: approval.submittedAt });
    expect((await hub.run(STATUS)).outputs).toMatchObject({
      'reviewed-from': 'base',
      'review-boundary': 'NEWER_CHANGES',
    });
    expect(hub.status).toMatchObject({ state: 'pending', description: expect.stringContaining('alice') });
    hub.approve('alice');
    await hub.run(STATUS);
    expect(hub.status.state).toBe('success');
  });

  test('with no approval, metadata-only is about the whole pull request', async () => {
    const change = { 'app.txt': lines(), [folderPath(TASK)]: null, ...sidecar(OTHER, { consumed: 2 }) };
    const { hub } = await hosted(feature({ change }));
    const run = await hub.run(STATUS);
    expect(run.outputs).toMatchObject({ 'reviewed-from': 'base', 'metadata-only': 'true' });
    expect(run.annotations).toMatchObject([
      { level: 'notice', message: expect.stringContaining('Nobody has approved') },
    ]);
    expect(hub.status.state).toBe('pending');
  });

  test('`reviewed-ref` takes the place of all approvals, unless it is zeros', async () => {
    const { repo, hub, reviewed, approval } = await approved();
    const second = rework(repo);
    repo.commit(update());
    const run = await hub.run({ ...STATUS, 'reviewed-ref': second, 'dismiss-stale': true });
    expect(run.outputs).toMatchObject({ 'reviewed-from': 'input', 'reviewed-sha': second });
    expect([hub.status.state, approval.state]).toEqual(['success', 'APPROVED']);
    await hub.run({ ...STATUS, 'reviewed-ref': reviewed });
    expect(hub.status.state).toBe('pending');
    expect((await hub.run({ 'reviewed-ref': '0'.repeat(40) })).outputs['reviewed-from']).toBe('approval');
  });
});

describe('the commit status', () => {
  test('is off by default', async () => {
    const { hub } = await approved();
    await hub.run();
    expect(hub.requests.filter(({ method, path }) => method !== 'GET' && path.includes('/v3/'))).toEqual([]);
  });

  test('a base update is fresh only with `base-update`', async () => {
    const { repo, hub } = await approved();
    repo.commitOn('main', { 'readme.txt': 'newer\n' });
    repo.git('rebase', '--quiet', 'main');
    await hub.run(STATUS);
    expect(hub.status.state).toBe('pending');
    await hub.run({ 'review-status': 'base-update' });
    expect(hub.status.state).toBe('success');
  });

  test('fails for an error in a changed sidecar, not for an old one', async () => {
    const { repo, hub } = await approved(feature({ base: { [sidecarPath(OTHER)]: '{}' } }));
    await hub.run(STATUS);
    expect(hub.status.state).toBe('success');
    repo.commit({ [SIDECAR]: '{}' });
    hub.approve('alice');
    await hub.run(STATUS);
    expect(hub.status.state).toBe('failure');
  });

  test('a success does not outlive its approval', async () => {
    const { hub, approval } = await approved();
    await hub.run(STATUS);
    hub.dismiss(approval);
    await hub.run(STATUS, { event: 'pull_request_review' });
    expect(hub.statuses.map(({ state }) => state)).toEqual(['pending', 'success', 'pending', 'pending']);
  });
});

describe('dismiss-stale', () => {
  const DISMISS = { ...STATUS, 'dismiss-stale': true };

  test('spares metadata, and dismisses for anything else, saying what', async () => {
    const { repo, hub, approval } = await approved();
    repo.commit(update());
    await hub.run(DISMISS);
    expect(approval.state).toBe('APPROVED');
    rework(repo);
    const fresh = hub.approve('bob');
    await hub.run(DISMISS);
    expect(approval).toMatchObject({ state: 'DISMISSED', message: 'Changed since this approval: `app.txt`.' });
    expect([fresh.state, hub.status.state]).toEqual(['APPROVED', 'success']);
  });

  test('dismisses nothing on UNKNOWN', async () => {
    const { repo, hub, approval } = await approved();
    rework(repo);
    hub.approve('bob', { at: null });
    await hub.run(DISMISS);
    expect([approval.state, hub.status.state]).toEqual(['APPROVED', 'error']);
  });

  test('a run for an older head leaves the approval of the present one alone', async () => {
    const { repo, hub } = await hosted();
    const payload = hub.pullPayload();
    rework(repo);
    const approval = hub.approve('alice');
    await hub.run(DISMISS, { payload });
    expect([approval.state, hub.status.state]).toEqual(['APPROVED', 'success']);
  });
});
