import { describe, expect, test } from 'vitest';
import { isConfigFile } from '../../src/generated/config.js';
import { fitsSchema } from '../../src/generated/sidecar-errors.js';
import { explain } from '../../src/json/explain.ts';
import { load, tryLoad } from '../../src/json/load.ts';
import { serialise } from '../../src/json/local-record.ts';
import { outline, pathTo } from '../../src/json/outline.ts';
import { parseJson } from '../../src/json/parse.ts';
import { fieldName, Source } from '../../src/json/source.ts';
import { anyString, fieldNames, listOf, object, oneOf, orNull } from '../../src/json/vocabulary.ts';
import { json, record } from '../support/records.ts';

describe('parseJson', () => {
  test('accepts CRLF and one byte order mark', () => {
    expect(parseJson(Buffer.from('\uFEFF{\r\n"a": 1}\r\n')).value).toEqual({ a: 1 });
  });

  test.each([
    [Buffer.from('\uFEFF{}', 'utf16le'), 'encoding 1:1', 'UTF-16'],
    [Buffer.from('{\n"caf\xe9": 1}', 'latin1'), 'encoding 2:5', 'not UTF-8'],
    [' \n', 'syntax 1:1', 'empty'],
    ['{\n<<<<<<< ours\n', 'syntax 2:1', 'conflict markers'],
    ['```json\n{}\n```', 'syntax 1:1', 'Markdown fence'],
    ['{"PRIVATE": 1,\n}', 'syntax 1:14', 'trailing comma'],
    ['{} // PRIVATE', 'syntax 1:4', 'comments'],
    ['{"a": [1', 'syntax 1:8', 'cut off'],
    ['['.repeat(60_000), 'syntax 1:1', 'nested too deeply'],
  ])('says where and why a file is refused, without quoting it: %#', (content, place, cause) => {
    const { code, problem } = parseJson(Buffer.from(content)).fault;
    expect(`${code} ${problem.line}:${problem.column}`).toBe(place);
    expect(problem.message).toContain(cause);
    expect(problem.message).not.toContain('PRIVATE');
  });
});

describe('outline', () => {
  test('decodes every string, including one that a repeated key hides', () => {
    const { strings, repeats } = outline('{"a": ["\\u0078"], "a": "y"}');
    const values = strings.filter(({ isKey }) => !isKey).map(({ value, node }) => [value, pathTo(node)]);
    expect(values).toEqual([
      ['x', ['a', 0]],
      ['y', ['a']],
    ]);
    expect(repeats.map(({ keyOffset }) => keyOffset)).toEqual([18]);
  });

  test('does not overflow the stack on deep nesting', () => {
    const { strings } = outline(`${'['.repeat(30_000)}"x"${']'.repeat(30_000)}`);
    expect(pathTo(strings[0].node)).toHaveLength(30_000);
  });
});

test('a source gives lines, columns and escaped pointers', () => {
  const source = new Source('{\r\n  "a/b": [1, 22]\r\n}', true);
  expect(source.atValue(['a/b', 1], 'm')).toEqual({ line: 2, column: 14, pointer: '/a~1b/1', message: 'm' });
  expect(source.atKey(['a/b'], 'm', [])).toEqual({ line: 2, column: 3, pointer: '', message: 'm' });
  expect([fieldName(['history', 0, 'state']), fieldName([])]).toEqual(['history[0].state', 'The top level']);
});

test('a schema describes what it accepts, and lists its fields', () => {
  const schema = object({ kind: oneOf('a', 'b') }, { notes: listOf(object({ text: orNull(anyString) })) });
  expect(schema.expected).toBe('an object with "kind" ("a" or "b")');
  expect(fieldNames(schema)).toEqual(['kind', 'notes', 'text']);
});

describe('explain', () => {
  const messagesAfter = (edit) => {
    const value = record('TASK-001');
    edit(value.latestExecution);
    fitsSchema(value);
    return explain(fitsSchema.errors, new Source(json(value), true)).map(({ message }) => message);
  };

  test("gives only the list's limit for a list that is too long", () => {
    expect(messagesAfter((run) => Object.assign(run, { progress: Array(103).fill('x') }))).toEqual([
      'latestExecution.progress has 103 items, and the limit is 100. Remove 3.',
    ]);
  });

  test('gives one problem for a misspelt key, which is also a missing one', () => {
    expect(messagesAfter((run) => Object.assign(run, { Blocker: [] }) && delete run.blockers)).toEqual([
      'latestExecution has the unknown key "Blocker"; did you mean "blockers"?',
    ]);
  });

  test('names an unknown key only when it is asked to', () => {
    const content = Buffer.from('{"ignorePaths": []}');
    expect(tryLoad(content, isConfigFile).problem.message).not.toContain('ignorePaths');
    expect(() => load('a.json', content, isConfigFile, { namesUnknownKeys: true })).toThrow(
      'a.json:1:2: The top level has the unknown key "ignorePaths".',
    );
  });
});

test('serialise refuses what the reader would refuse', () => {
  expect(serialise('a.json', { exclude: [] }, isConfigFile).text).toBe('{\n  "exclude": []\n}\n');
  expect(() => serialise('a.json', { exclude: 1 }, isConfigFile)).toThrow('exclude must be a list');
  expect(() => serialise('a.json', { exclude: ['x'.repeat(1 << 20)] }, isConfigFile)).toThrow('over the limit');
});
