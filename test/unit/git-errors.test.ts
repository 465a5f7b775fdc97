import { expect, test } from 'vitest';
import { causeIn, tooOld } from '../../src/git/errors.ts';
import { FAKE_TOKEN } from '../support/records.ts';

test.each([
  ["fatal: could not read Password for 'https://short@host': no", "could not read Password for 'https://***@host': no"],
  [`fatal: unable to access 'https://me:p${'@'}ss@host/r': 403`, "unable to access 'https://***@host/r': 403"],
  ["error: 'https://host/r?private_token=abc&x=1' failed", "'https://host/r?private_token=***&x=***' failed"],
  [`remote: Invalid token ${FAKE_TOKEN}.`, 'remote: Invalid token ***.'],
  ['hint: x\nfatal: bad header Authorization: Basic abc', 'bad header Authorization:***'],
  [`fatal: bad object ${'a1'.repeat(20)}`, `bad object ${'a1'.repeat(20)}`],
])('the cause in %j has no credential', (stderr, cause) => expect(causeIn(stderr)).toBe(cause));

test.each([
  ['git version 2.37.9', true],
  ['git version 1.99.0', true],
  ['git version 2.38.0.windows.1', false],
  ['git version 3.0.0', false],
  ['', false],
])('%j is too old: %s', (line, expected) => expect(tooOld(line) !== undefined).toBe(expected));
