import { describe, expect, test } from 'vitest';
import { codeDigest, contractDigest } from '../../src/digests/code.ts';
import { validationOf } from '../../src/digests/validation.ts';
import { parseValidationBlock, validationBlockOf } from '../../src/tasks/task-document.ts';
import { sha256 } from '../support/records.ts';

const FENCE = '```';
const document = (...lines) =>
  `# Task\n\n## Validation\n\nProse.\n\n${FENCE}sh\n${lines.join('\n')}\n${FENCE}\n\n## Next\n`;
const parse = (text, encoding) => parseValidationBlock(Buffer.from(text, encoding));
const commands = (...required) => ({ kind: 'commands', required });

describe('the validation block', () => {
  test.each([
    [['  a  ', '', '# comment', 'b # why', 'a'], commands('a', 'b # why')],
    [['a # optional', 'b #Optional', 'c# optional'], commands('c# optional')],
    [['a # optional', 'a', 'b', 'b # optional'], commands('b')],
    [['# comment', 'no-runtime-validation: only docs'], { kind: 'not-applicable', reason: 'only docs' }],
    [['no-runtime-validation: docs', 'a'], commands('no-runtime-validation: docs', 'a')],
    [['no-runtime-validation:'], commands('no-runtime-validation:')],
    [[], commands()],
  ])('reads %j', (lines, expected) => {
    expect(parse(document(...lines))).toEqual(expected);
    expect(parse(`\uFEFF${document(...lines).replaceAll('\n', '\r\n')}`)).toEqual(expected);
  });

  test('is only the first fence of its own section', () => {
    expect(parse(`## Validation\n\n## Other\n${FENCE}\nrm x\n${FENCE}\n`)).toEqual(commands());
    expect(parse(`## Validation\n${FENCE}\na\n${FENCE}\n${FENCE}\nb\n${FENCE}`)).toEqual(commands('a'));
  });

  test.each([
    [parse(`## Validation\n${FENCE}\na\n`), 'line 2 is not closed'],
    [parse(`## Validation\n${FENCE}\na\n## Notes\nprose\n${FENCE}\n`), 'line 2 is not closed'],
    [parse(`## Validation\n${FENCE}\na\nprose\n${FENCE}js\nb\n${FENCE}\n`), 'line 2 is not closed'],
    [parse('## Validation\n~~~\na\n~~~\n'), 'three backticks'],
    [parse(`\uFEFF${document('a')}`, 'utf16le'), 'UTF-16'],
    [parse(document('echo é'), 'latin1'), 'Line 8 is not UTF-8'],
    [validationBlockOf(new Map([['task.md', 'absent']])), 'no such file'],
    [validationBlockOf(new Map([['task.md', 'too-large']])), 'over the limit'],
  ])('names task.md when it cannot be read (%#)', ({ problem }, cause) => {
    expect(problem).toContain('task.md');
    expect(problem).toContain(cause);
  });
});

test('the code digest covers modes, IDs and the bytes of paths, and no task file', () => {
  const entry = (path) => ({ mode: '100644', id: 'a'.repeat(40), path });
  const own = ['.wep/tasks/TASK-1/plan.md', 'app/.wep/tasks/TASK-2-x/continuation.json'];
  const code = ['.wep/tasks/TASK-1/notes.md', 'caf\udce9'];
  const line = (path) => `100644 ${'a'.repeat(40)}\t${path}\0`;
  expect(codeDigest([...own, ...code].map(entry))).toBe(sha256(Buffer.from(line(code[0]) + line('café'), 'latin1')));
  expect(contractDigest(['a', 'b'])).toBe(sha256('continuation-guard/1\0a\0b\0'));
});

describe('how validation stands', () => {
  const summary = (statuses, fields) => ({
    contractDigest: contractDigest(Object.keys(statuses)),
    codeReviewContentDigest: 'recorded',
    required: Object.entries(statuses).map(([command, status]) => ({ command, status })),
    ...fields,
  });
  const never = () => expect.unreachable('The digest was not needed.');
  const is = (digest) => async () => digest;
  const passed = summary({ a: 'passed' });
  const foreign = summary({ a: 'passed' }, { contractDigest: 'other' });

  test.each([
    ['failed', summary({ b: 'failed' }), { kind: 'not-applicable' }, never, never],
    ['unchecked', passed, { kind: 'unreadable' }, never, never],
    ['not-applicable', passed, { kind: 'not-applicable' }, never, never],
    ['undeclared', summary({ a: 'not-run' }), commands(), never, never],
    ['not-run', passed, commands('a', 'b'), never, never],
    ['unchecked', passed, commands('a'), is(undefined), never],
    ['stale', passed, commands('a'), is('other'), never],
    ['stale', passed, commands(), is('other'), never],
    ['current', passed, commands('a'), is('recorded'), never],
    ['current', foreign, commands('a'), is('recorded'), never],
    ['unchecked', foreign, commands('a'), is('other'), undefined],
    ['unchecked', foreign, commands('a'), is('other'), is(undefined)],
    ['stale', foreign, commands('a'), is('other'), is('other')],
    ['current', foreign, commands('a'), is('other'), is('recorded')],
  ])('%s (%#)', async (expected, claim, block, code, reviewContent) => {
    expect(await validationOf(claim, block, { code, reviewContent })).toBe(expected);
  });
});
