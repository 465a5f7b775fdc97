import { expect, test } from 'vitest';
import { Source } from '../../src/json/source.ts';
import { describeUpdate } from '../../src/review/updates.ts';
import { execution, json, record } from '../support/records.ts';

const commands = (...statuses) => ({
  validationSummary: {
    ...execution().validationSummary,
    required: statuses.map((status, index) => ({ command: `c${index}`, status })),
  },
});

function update(before, after) {
  const newer = record('TASK-1', after);
  return describeUpdate(before && record('TASK-1', before), newer, new Source(json(newer), true));
}

test.each([
  ['progress', {}, { state: 'completed', progress: ['more'] }, []],
  ['a block', {}, { state: 'blocked', blockers: ['a'] }, ['blocked', 'new-blocker']],
  ['a block that the reviewer saw', { state: 'blocked', blockers: ['a'] }, { state: 'blocked', blockers: ['a'] }, []],
  ['a reworded blocker', { blockers: ['a'] }, { blockers: ['b'] }, ['new-blocker']],
  ['a question', {}, { decisionsPending: ['a'] }, ['new-decision']],
  ['a second failure', commands('failed', 'passed'), commands('failed', 'failed'), ['validation-failed']],
  ['a record that is new', undefined, { state: 'abandoned' }, ['abandoned']],
  [
    'a run that was abandoned behind a new one',
    {},
    { runId: 'run_2', history: [execution({ state: 'abandoned' })] },
    ['abandoned'],
  ],
  [
    'a run that had been abandoned already',
    { state: 'abandoned' },
    { runId: 'run_2', history: [execution({ state: 'abandoned' })] },
    [],
  ],
  ['a new run that is abandoned too', { state: 'abandoned' }, { runId: 'run_2', state: 'abandoned' }, ['abandoned']],
  [
    'a new run that repeats a known question',
    { decisionsPending: ['a'] },
    { runId: 'run_2', decisionsPending: ['a'] },
    [],
  ],
])('%s', (_name, before, after, names) => {
  expect(update(before, after).setbacks.map(({ name }) => name)).toEqual(names);
});

test('an update tells the earlier state and counts the new notes', () => {
  expect(update({ progress: ['a', 'b'] }, { state: 'completed', progress: ['b', 'c', 'd'] })).toMatchObject({
    stateBefore: 'active',
    newNotes: 2,
  });
});
