import { describe, expect, test } from 'vitest';
import { isExecutionMetadata } from '../../src/review/execution-metadata.ts';
import { overallLabel } from '../../src/review/labels.ts';
import { traceLineage } from '../../src/review/lineage.ts';

describe('the lineage', () => {
  /** The base's commits are named in their order: 1 is an ancestor of 2. */
  const trace = (reviewedBases, headBases, baseAtReview) => {
    const history = {
      mergeBases: async (_base, commit) => (commit === 'A' ? reviewedBases : headBases),
      isAncestor: async (older, newer) => older < newer,
    };
    return traceLineage(history, { reviewed: 'A', head: 'H', base: 'T', baseAtReview });
  };

  test.each([
    [['1'], ['1'], undefined, undefined],
    [['1', '2'], ['2', '1'], undefined, undefined],
    [['1'], ['H'], undefined, undefined],
    [['1'], ['2'], undefined, { from: '1', to: '2', isForward: true }],
    [['2'], ['1'], undefined, { from: '2', to: '1', isForward: false }],
    [['1'], ['1'], 'P', { from: '1', to: '1', isForward: false }],
    [['1'], ['2'], 'P', { from: '1', to: '2', isForward: false }],
  ])('merge bases %j and %j, with the old base %s', async (reviewedBases, headBases, baseAtReview, baseMove) => {
    expect((await trace(reviewedBases, headBases, baseAtReview)).baseMove).toEqual(baseMove);
  });

  test('refuses a criss-cross and unrelated histories', async () => {
    await expect(trace(['1'], ['1', '2'])).rejects.toThrow('criss-cross');
    await expect(trace([], ['1'])).rejects.toThrow('A shares no history');
  });
});

test('a change is metadata only if each side is absent or valid, in a folder that both have', () => {
  const sound = { wasValid: true, isValid: true, folderExistsOnBothSides: true };
  const edit = { before: {}, after: {} };
  expect(isExecutionMetadata(edit, sound)).toBe(true);
  for (const fact of Object.keys(sound)) expect(isExecutionMetadata(edit, { ...sound, [fact]: false })).toBe(false);
  expect(isExecutionMetadata({ after: {} }, { ...sound, wasValid: false })).toBe(true);
  expect(isExecutionMetadata({ before: {} }, { ...sound, isValid: false })).toBe(true);
});

test.each([
  [[], 'ABSENT'],
  [['ABSENT', 'UNCHANGED'], 'UNCHANGED'],
  [['CREATED', 'UNCHANGED', 'CREATED'], 'CREATED'],
  [['CREATED', 'REMOVED'], 'ADVANCED'],
])('the reviewed tasks %j are %s together', (labels, expected) => {
  const tasks = labels.map((executionMetadata) => ({ reviewed: true, executionMetadata }));
  expect(overallLabel([...tasks, { reviewed: false, executionMetadata: 'REMOVED' }])).toBe(expected);
});
