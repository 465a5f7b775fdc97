import { expect, test } from 'vitest';
import { mergeRecords } from '../../src/sidecar/merge.ts';
import { execution, record } from '../support/records.ts';

const merge = (...sides) => {
  const [base, ours, theirs] = sides.map((fields) => fields && record('TASK-1', fields));
  return mergeRecords({ base, ours, theirs }, 'ours');
};
const blocked = (...blockers) => ({ state: 'blocked', blockers });
const limit = (value) => ({ attempts: { ...execution().attempts, limit: value } });
const owner = (id) => ({ owner: { kind: 'orchestrator', id } });
const results = (a, b) => ({
  validationSummary: {
    ...execution().validationSummary,
    required: Object.entries({ a, b }).map(([command, status]) => ({ command, status })),
  },
});

test.each([
  ['the same retry on both sides', {}, { consumed: 2 }, { consumed: 2 }, { attempts: { consumed: 3 } }],
  ['a run that the base lacks', undefined, { consumed: 2 }, { consumed: 3 }, { attempts: { consumed: 3 } }],
  [
    'the same note on both sides',
    {},
    { progress: ['a', 'b'] },
    { progress: ['a', 'c'] },
    { progress: ['a', 'b', 'c'] },
  ],
  [
    'a note that repeats',
    { progress: ['a'] },
    { progress: ['a', 'a'] },
    { progress: ['a', 'b'] },
    { progress: ['a', 'a', 'b'] },
  ],
  [
    'a note that was dropped for room and written again',
    { progress: ['a', 'b'] },
    { progress: ['b', 'c'] },
    { progress: ['b', 'a'] },
    { progress: ['b', 'c', 'a'] },
  ],
  ['a blocker that came back on one side', blocked('a', 'b'), blocked('b'), blocked('b', 'a'), blocked('b', 'a')],
  ['two owners', {}, owner('ours'), owner('theirs'), owner('ours')],
  ['two summaries', {}, results('passed', 'passed'), results('passed', 'failed'), results('not-run', 'failed')],
  ['one summary', {}, { consumed: 2 }, results('passed', 'passed'), results('passed', 'passed')],
  ['a blocker resolved on each side', blocked('a', 'b'), blocked('a'), blocked('b'), { state: 'ready', blockers: [] }],
  ['a blocker resolved and one added', blocked('a'), { state: 'ready' }, blocked('a', 'b'), blocked('b')],
])('%s merges cleanly', (_name, base, ours, theirs, latestExecution) => {
  expect(merge(base, ours, theirs)).toMatchObject({ conflicts: [], record: { latestExecution } });
});

test.each([
  ['both sides changed state', {}, blocked('a'), { state: 'handoff-requested' }],
  ['both sides changed attempts.limit', {}, limit(4), limit(5)],
  ['both sides changed attempts.consumed', {}, { consumed: 2 }, { consumed: 'unknown' }],
  ['one side ended a run that the other changed', {}, { state: 'completed' }, { progress: ['more'] }],
  ['each side has a different run', undefined, {}, { runId: 'run_2' }],
])('it is a conflict when %s', (conflict, ...sides) => {
  expect(merge(...sides).conflicts).toEqual([conflict]);
});
