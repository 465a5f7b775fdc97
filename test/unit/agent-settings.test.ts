import { expect, test } from 'vitest';
import { hookCommand } from '../../src/install/agents/entry.ts';
import { withHooks, withoutHooks } from '../../src/install/agents/settings.ts';

const add = (text, agent = 'codex') => String(withHooks(agent, text === undefined ? undefined : Buffer.from(text)));
const remove = (text, agent = 'codex') => withoutHooks(agent, Buffer.from(text))?.toString();
const edit = (text, change) => {
  const value = JSON.parse(text);
  change(value);
  return JSON.stringify(value, null, 2);
};

const OWN = { type: 'command', command: 'own' };

test.each([
  '{}',
  '{ }\n',
  '{\n}\n',
  '{ // Nothing yet\n}',
  '{"hooks":{}}',
  '{"hooks": {"Stop": [], "SessionStart": [ ]}}',
  '{"hooks": {"Stop": [ /* None */ ]}}',
  '{"hooks": 1, "hooks": {}}',
  '{\n  "a": "}" // Why, and what\n}\n// The end',
  '\uFEFF{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [] }]\r\n\t}\r\n}',
])('%j comes back byte for byte', (text) => {
  const installed = add(text);
  expect(installed).toContain('agent; [ -f $guard ] && sh $guard stop codex');
  expect(add(installed)).toBe(installed);
  expect(remove(installed)).toBe(text);
});

test.each(['  ', '    ', '\t'])('the entries take on the indentation %j, and the line breaks', (step) => {
  const print = (value) => JSON.stringify(value, null, step).replaceAll('\n', '\r\n');
  const installed = add(print({ hooks: { Stop: [{ hooks: [OWN] }] }, model: 'x' }));
  expect(installed).toBe(print(JSON.parse(installed)));
});

test('a comment stays on the line that it is about', () => {
  expect(add('{\n  "a": 1 // About a\n}')).toMatch(/^\{\n {2}"a": 1, \/\/ About a\n {2}"hooks": \{\n/);
});

test('a file of our own making goes, unless someone has added to it', () => {
  expect(remove(add(undefined))).toBeUndefined();
  expect(remove(add(undefined, 'copilot'), 'copilot')).toBeUndefined();
  expect(remove(edit(add(undefined), (it) => Object.assign(it, { model: 'x' })))).toBe('{\n  "model": "x"\n}');
  expect(remove(add(undefined).replace('"Stop": [', '"Stop": [ // Mine'))).toContain('// Mine\n');
});

test('what the user put beside our entries, or into our group, stays', () => {
  const changed = edit(add(undefined), ({ hooks }) => {
    hooks.SessionStart.push({ hooks: [OWN] }, hooks.SessionStart[0]);
    hooks.Stop[0].hooks.push(OWN);
  });
  expect(JSON.parse(remove(changed))).toEqual({
    hooks: { SessionStart: [{ hooks: [OWN] }], Stop: [{ hooks: [OWN] }] },
  });
});

test('a line comment does not swallow what followed our entry', () => {
  const ours = JSON.stringify({ hooks: [{ command: hookCommand('codex', 'stop') }] });
  expect(remove(`{"hooks":{"Stop":[1, // One\n${ours}]}}`)).toBe('{"hooks":{"Stop":[1 // One\n]}}');
});

test("an older command is replaced, and the user's timeout stays", () => {
  const wanted = add('{}').replace('"timeout": 30', '"timeout": 5');
  expect(add(wanted.replaceAll('set -f', 'older'))).toBe(wanted);
});

test('an entry that the user wrote for the same hook is not doubled', () => {
  const Stop = [{ hooks: [{ command: 'yarn continuation-guard hook stop --agent codex' }] }];
  expect(JSON.parse(add(JSON.stringify({ hooks: { Stop } }))).hooks.Stop).toEqual(Stop);
});

test('brackets that are nested without end are refused by name', () => {
  expect(() => add('['.repeat(100_000))).toThrow(/^\.codex\/hooks\.json.*nested too deeply/);
});
