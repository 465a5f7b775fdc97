import {
  filledString,
  integerFrom,
  listOf,
  matching,
  object,
  oneOf,
  openObject,
  type Schema,
} from '../json/vocabulary.js';

/** The part of wep's `policy.json` that concerns us. */
export const policySchema: Schema = openObject({ blockedReadPatterns: listOf(filledString) });

/** The part of wep's `config.json` that concerns us. */
export const wepConfigSchema: Schema = openObject(
  {},
  { agents: openObject({}, { implementer: openObject({}, { maxAttempts: integerFrom(1) }) }) },
);

// In a list of globs "!x" matches everything but x, which would switch the whole check off.
const glob = matching(
  '^[^!/][^\\\\]*$',
  'a glob from the repository root, with no leading "!" or "/" and no backslash',
);

/** The schema of `.continuation-guard.json`. The build passes in the codes from the registry of rules. */
export function configSchema(ruleCodes: readonly string[]): Schema {
  const rules = Object.fromEntries(ruleCodes.map((code) => [code, oneOf('off', 'warning', 'error')]));
  return object({}, { exclude: listOf(glob), rules: object({}, rules) });
}
