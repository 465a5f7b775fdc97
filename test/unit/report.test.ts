import { expect, test } from 'vitest';
import { mostUrgent } from '../../src/base/finding.ts';
import { printable, printableJson } from '../../src/report/printable.ts';
import { code, fitted, LIST, prose } from '../../src/report/summary/html.ts';
import { uriPath } from '../../src/report/uri.ts';

test('text that a pull request chooses stays text in a log, in JSON, in HTML and in a URL', () => {
  const name = '::a\n##[b]\u202e<i>@c';
  expect(printable(name)).toBe('\\u003a:a\\n##\\u005bb]\\u202e<i>@c');
  expect([JSON.parse(printableJson(name)), /##\[|\u202e/.test(printableJson(name))]).toEqual([name, false]);
  expect(code('<i>@c')).toBe('<code>&#60;i&#62;&#64;c</code>');
  expect(prose('Ask @c about #1.')).toBe('Ask <code>&#64;c</code> about <code>#1</code>.');
  expect(uriPath('a b/#é')).toBe('a%20b/%23%C3%A9');
});

test('a list keeps to its room, and counts what is left out', () => {
  const render = (room) => fitted(['one', 'two', 'six'], room, LIST, (item) => item);
  expect(render({ items: 9, bytes: 99 })).toBe('<ul>\none\ntwo\nsix\n</ul>');
  for (const room of [
    { items: 2, bytes: 99 },
    { items: 9, bytes: 8 },
  ])
    expect(render(room)).toMatch(/two\n<\/ul>\n<p>1 more left out/);
});

test('a credential is never among the findings that are only counted', () => {
  const found = (name, line) => ({ code: name, severity: 'error', line, column: 1, message: '' });
  const kept = mostUrgent([...Array.from({ length: 30 }, (_, line) => found('schema', line)), found('secret', 99)]);
  expect([kept.length, kept.at(-1).code, kept.at(-1).message]).toEqual([
    20,
    'secret',
    ' (11 more in this file not listed.)',
  ]);
});
