import { expect, test } from 'vitest';
import { mutator } from '../support/mutate.ts';
import { approved, lines, update } from '../support/pull.ts';

test('no spoilt page of activity lets a re-pointed approval cover unread work, or crashes the action', async () => {
  const { repo, hub, approval } = await approved();
  const unread = repo.commit({ 'app.txt': lines({ 2: 'unread' }) });
  hub.activity.record();
  approval.commit = { oid: repo.commit(update(), '--amend') };
  hub.forcePushed(unread);

  const { json } = mutator(2027);
  const [, page] = hub.activity.page(new URLSearchParams({ ref: 'refs/heads/feature' }));
  const states = new Set();
  for (let round = 0; round < Number(process.env.PROPERTY_RUNS ?? 24); round++) {
    const spoilt = json(page);
    hub.fault = ({ path }, response) =>
      path.endsWith('/activity') && !!response.writeHead(200, { 'content-type': 'application/json' }).end(spoilt);
    const run = await hub.run({ 'review-status': 'base-update' }, { env: { CONTINUATION_GUARD_NETWORK_TIMEOUT: '5' } });
    expect([run.code, run.stderr, run.outputs['metadata-only']], String(spoilt)).toEqual([0, '', 'false']);
    states.add(hub.status.state);
  }
  expect(states).toEqual(new Set(['error', 'pending']));
});
