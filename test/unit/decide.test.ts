import { describe, expect, test } from 'vitest';
import { countedApprovals } from '../../src/action/decide/approvals.ts';
import { chooseBaselines } from '../../src/action/decide/baselines.ts';
import { approvalsToDismiss, decide } from '../../src/action/decide/decide.ts';
import { whatWasSeen } from '../../src/action/decide/seen.ts';
import { comparisonKey } from '../../src/action/facts.ts';

const ZERO = '0'.repeat(40);
const at = (second) => new Date(second * 1000).toISOString();
const push = (before, after, second) => ({ before, after, time: second * 1000 });
const commit = (oid, ...parents) => ({
  oid,
  committedDate: at(20),
  parents: { nodes: parents.map((id) => ({ oid: id })) },
});

const review = (login, oid, fields) => ({
  id: login,
  fullDatabaseId: login,
  state: 'APPROVED',
  submittedAt: at(10),
  authorCanPushToRepository: true,
  author: { login },
  commit: commit(oid, 'parent'),
  ...fields,
});

describe('what a reviewer saw', () => {
  function seen(oid, { updates = [], isLagging = false, events = [], baseActivity, fields } = {}) {
    const [approval] = countedApprovals({ reviews: [review('alice', oid, fields)], events });
    const result = whatWasSeen(approval, { head: 'H', headActivity: { updates, isLagging }, baseActivity });
    const names = (result.commits ?? []).map(({ reviewed, baseAtReview }) =>
      [reviewed, baseAtReview].filter(Boolean).join('@'),
    );
    return [result.kind, ...names].join(' ');
  }
  const created = push(ZERO, 'A', 1);
  const forcePush = {
    __typename: 'HeadRefForcePushedEvent',
    createdAt: at(30),
    beforeCommit: { oid: 'B' },
    afterCommit: { oid: 'H' },
  };
  const restack = { __typename: 'BaseRefForcePushedEvent', createdAt: at(25) };
  const base = (...updates) => ({ events: [restack], baseActivity: { updates, isLagging: false } });

  test.each([
    ['pushed before the review', 'A', { updates: [push('A', 'H', 20), created] }, 'known A'],
    ['pushed after it', 'H', { updates: [push('B', 'H', 30), push('A', 'B', 20), created] }, 'known H A'],
    ['pushed in its second', 'H', { updates: [push('A', 'H', 10), created] }, 'known H A H'],
    ['after a push in its second', 'H', { updates: [push('B', 'H', 30), push('A', 'B', 10), created] }, 'known H A B'],
    ['on a branch made anew', 'H', { updates: [push(ZERO, 'H', 30), push('A', ZERO, 20), created] }, 'known H A'],
    ['after a gap in the list', 'H', { updates: [push('B', 'H', 30), created] }, 'known H A B'],
    [
      'the head, in a lagging list',
      'H',
      { updates: [push('H', 'B', 5), push(ZERO, 'H', 1)], isLagging: true },
      'unknown',
    ],
    ['not in a lagging list', 'B', { updates: [created], isLagging: true }, 'unknown'],
    [
      'in a list that starts after the review',
      'H',
      { updates: [push('B', 'H', 30)], events: [forcePush] },
      'guessed B',
    ],
    ['with no list and no sign', 'A', { events: [forcePush] }, 'known A'],
    ['a later merge, with no list', 'H', { fields: { commit: commit('H', 'A', 'M') } }, 'guessed A'],
    [
      'an earlier merge, with no list',
      'H',
      { fields: { commit: commit('H', 'A', 'M'), submittedAt: at(21) } },
      'known H',
    ],
    [
      'on a base that was rewritten',
      'A',
      { updates: [created], ...base(push('P', 'Q', 25), push(ZERO, 'P', 1)) },
      'known A@P',
    ],
    [
      'restacked onto it',
      'H',
      { updates: [push('A', 'H', 26), created], ...base(push('P', 'Q', 25), push(ZERO, 'P', 1)) },
      'known H A@P',
    ],
    ['on a base that moved in the same second', 'A', base(push('P', 'Q', 10), push(ZERO, 'P', 1)), 'void'],
    ['on a base whose list has a gap', 'A', base(push('O', 'Q', 25), push(ZERO, 'P', 1)), 'void'],
    ['on a base whose list is refused', 'A', base(), 'void'],
    [
      'on a base whose list lags',
      'A',
      { events: [restack], baseActivity: { updates: [push(ZERO, 'P', 1)], isLagging: true } },
      'unknown',
    ],
  ])('a commit that is %s', (_name, oid, evidence, expected) => expect(seen(oid, evidence)).toBe(expected));
});

describe('the decision', () => {
  const INPUTS = { reviewStatus: 'current', dismissStale: true, failOn: 'any' };
  const boundary = (reviewBoundary, changeKind, filesToReview = []) => ({
    status: 'NEWER_CHANGES',
    reviewBoundary,
    executionMetadata: 'ADVANCED',
    changeKind,
    filesToReview,
    tasks: [{ taskId: 'TASK-1', path: 'sidecar', reviewed: true }],
  });
  const RESULTS = {
    metadata: { boundary: boundary('CURRENT', 'METADATA_ONLY') },
    rebased: { boundary: boundary('DIVERGED', 'BASE_UPDATE') },
    sameOnNewerBase: { boundary: boundary('CURRENT', 'BASE_UPDATE') },
    reworked: { boundary: boundary('NEWER_CHANGES', 'REWORK', ['a']) },
    blocked: { boundary: boundary('CURRENT', 'METADATA_ONLY'), setbacks: [{ name: 'blocked', line: 1, column: 1 }] },
  };

  /** Takes, for each reviewer, the names of the results for the commits that they may have read. */
  function facts(approvers, { number = 7, ...fields } = {}) {
    const baselines = Object.entries(approvers).map(([reviewer, names]) => ({
      approval: { id: reviewer, reviewer, isDismissed: false },
      seen: { kind: 'known', commits: names.map((reviewed) => ({ reviewed })) },
    }));
    const comparisons = Object.entries(RESULTS).map(([reviewed, { boundary, setbacks = [] }]) => [
      comparisonKey({ reviewed }),
      { boundary, updates: new Map([['sidecar', { setbacks }]]), lineage: { reviewed } },
    ]);
    return {
      target: { kind: 'pull', head: 'H', pull: { number, isOpen: true } },
      check: { findings: [], changedPaths: new Set() },
      comparisons: new Map(comparisons),
      ...chooseBaselines(baselines, 'reworked'),
      ...fields,
    };
  }
  const decided = (own, others = [], inputs = INPUTS) => decide({ own, others }, inputs, new Set());
  const stateOf = (...args) => decided(...args).statuses.get('H').state;

  test.each([
    [{ alice: ['metadata'] }, 'success', []],
    [{}, 'pending', []],
    [{ alice: ['metadata'], bob: ['rebased'] }, 'pending', ['bob']],
    [{ alice: ['metadata', 'reworked'] }, 'pending', ['alice']],
    [{ alice: ['blocked', 'metadata'] }, 'pending', []],
  ])('%j gives %s and dismisses %j', (approvers, state, dismissed) => {
    const own = facts(approvers);
    expect(stateOf(own)).toBe(state);
    expect(approvalsToDismiss({ own }, INPUTS).map(({ approval }) => approval.id)).toEqual(dismissed);
  });

  test('a failure is an error, gives no label and dismisses nothing', () => {
    const own = facts({ alice: ['metadata'], bob: ['reworked'] }, { failure: 'down' });
    expect([stateOf(own), decided(own).outcome.review.chosen.boundary]).toEqual(['error', undefined]);
    expect(approvalsToDismiss({ own }, INPUTS)).toEqual([]);
  });

  test('a comparison that is missing is never a success, even with no failure on record', () => {
    expect(stateOf(facts({ alice: ['metadata'], bob: ['metadata', 'lost'] }))).toBe('error');
  });

  test('of two base updates, the one that is CURRENT is the better', () => {
    const both = ['rebased', 'sameOnNewerBase'];
    for (const [first, second] of [both, both.toReversed()]) {
      expect(decided(facts({ alice: [first], bob: [second] })).outcome.review.chosen.commit).toBe('sameOnNewerBase');
      expect(stateOf(facts({ alice: [first, second] }))).toBe('pending');
    }
  });

  test('`base-update` accepts a rebase', () => {
    expect(stateOf(facts({ alice: ['rebased'] }), [], { ...INPUTS, reviewStatus: 'base-update' })).toBe('success');
  });

  test('another pull request that could not be judged makes the shared status an error', () => {
    const other = { target: facts({}, { number: 8 }).target, failure: 'down' };
    expect(decided(facts({ alice: ['metadata'] }), [other]).statuses.get('H')).toEqual({
      state: 'error',
      description: '#8: Unknown: down',
    });
  });
});
