import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { GuardError } from '../../src/base/guard-error.ts';
import { readSession } from '../../src/hooks/agent-session.ts';
import { CLIENTS } from '../../src/hooks/clients.ts';
import { withHooks, withoutHooks } from '../../src/install/agents/settings.ts';
import { AGENTS, recordedCalls, withAgents } from '../support/agents.ts';
import { BROKEN } from '../support/hooks.ts';
import { LEAK, mutator } from '../support/mutate.ts';

const SEED = Number(process.env.SEED ?? 1);

/** Returns the result, or undefined after a refusal in one line that repeats nothing of the input. */
function unlessRefused(work, start = /^/) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof GuardError)) throw error;
    expect(error.message).toMatch(start);
    expect(error.message).not.toMatch(new RegExp(`${LEAK.source}|\n`));
  }
}

/** Checks that both hooks are there once, that nothing of the user's is lost, and that the bytes come back. */
function expectReversible(agent, original, installed) {
  const read = (bytes) => {
    const errors = [];
    const value = parse(String(bytes).replace(/^\uFEFF/, ''), errors);
    expect(errors).toEqual([]);
    return value;
  };
  const [before, after] = [original, installed].map(read);
  const lists = Object.values(CLIENTS[agent].events).map((event) => [
    event,
    [...(before.hooks?.[event] ?? []), expect.anything()],
  ]);
  expect(after).toEqual({ ...before, hooks: { ...before.hooks, ...Object.fromEntries(lists) } });
  expect(String(withHooks(agent, installed))).toBe(String(installed));
  expect(String(withoutHooks(agent, installed))).toBe(String(original));
}

test('settings in any layout come back byte for byte', () => {
  const entries = fc.array(fc.constantFrom({ hooks: [{ command: 'a // b, }' }] }, {}, 'x'), { maxLength: 2 });
  const events = { SessionStart: entries, sessionStart: entries, Stop: entries, Other: entries };
  const optional = (fields) => fc.record(fields, { requiredKeys: [] });
  const settings = optional({ version: fc.constant(1), hooks: optional(events), last: fc.constant([]) });
  const gaps = fc.infiniteStream(fc.constantFrom('', '', ' ', '\n', '\n  ', '\r\n\t', '/*,}*/', ' // ,]\n'));
  fc.assert(
    fc.property(fc.constantFrom(...AGENTS), settings, gaps, (agent, value, gap) => {
      const tokens = JSON.stringify(value).match(/"[^"]*"|./g);
      const original = Buffer.from(['', ...tokens].map((token) => token + gap.next().value).join(''));
      expectReversible(agent, original, withHooks(agent, original));
    }),
    { seed: SEED, numRuns: 500 },
  );
});

test('spoilt settings are refused by name, or edited without loss', () => {
  const { json, bytes, pick } = mutator(SEED);
  const own = [{ matcher: '*', hooks: [{ type: 'command', command: 'wep --wep-trace' }] }];
  const settings = { model: 'x', hooks: { SessionStart: own, Stop: own, PreToolUse: own } };
  let accepted = 0;
  for (let round = 0; round < 1_000; round++) {
    const agent = pick(AGENTS);
    const name = new RegExp(`^${CLIENTS[agent].settings}`);
    const original = json(settings);
    const installed = unlessRefused(() => withHooks(agent, original), name);
    if (!installed) continue;
    accepted++;
    expectReversible(agent, original, installed);
    const rest = unlessRefused(() => withoutHooks(agent, bytes(installed)), name);
    // What is left must still be a file that can be read.
    if (rest) expect(withoutHooks(agent, rest)).toEqual(rest);
  }
  expect(accepted).toBeGreaterThan(200);
});

test('a spoilt payload is refused without being quoted, or read', () => {
  const { json, pick } = mutator(SEED);
  const calls = recordedCalls();
  for (let round = 0; round < 3_000; round++) {
    const { payload, settingsOf, env } = pick(calls);
    const session = unlessRefused(() => readSession(String(json(payload)), settingsOf, env));
    if (session) expect([typeof (session.cwd ?? ''), typeof session.wasBlocked]).toEqual(['string', 'boolean']);
  }
});

test('whatever the payload, a hook exits with 0, and prints an answer or nothing', () => {
  const { json, pick } = mutator(SEED);
  const repo = withAgents().write(BROKEN);
  const calls = recordedCalls(repo.path);
  for (let round = 0; round < 25; round++) {
    const { payload, hook, settingsOf, env } = pick(calls);
    const { code, stdout, stderr } = repo.guard('hook', hook, '--agent', settingsOf, { input: json(payload), env });
    expect(code).toBe(0);
    expect(stderr).toMatch(/^(?:continuation-guard: .*\n)?$/);
    expect(Object.keys(JSON.parse(stdout || '{}')).join()).toMatch(
      /^(?:|decision,reason|additionalContext|hookSpecificOutput)$/,
    );
  }
});
