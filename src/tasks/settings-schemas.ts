import type { RuleCode } from '../base/finding.js';
import { filledString, listOf, matching, object, oneOf, openObject, type Schema } from '../json/vocabulary.js';

/** The part of wep's `policy.json` that concerns us. */
export const policySchema: Schema = openObject({ blockedReadPatterns: listOf(filledString) });

const level = oneOf('off', 'warning', 'error');
const rules: Record<RuleCode, Schema> = {
  secret: level,
  'duplicate-key': level,
  'capsule-drift': level,
  'budget-reset': level,
  'run-rewritten': level,
  'local-state': level,
};

// In a list of globs "!x" matches everything but x, which would switch the whole check off.
const glob = matching(
  '^[^!/][^\\\\]*$',
  'a glob from the repository root, with no leading "!" or "/" and no backslash',
);

export const configSchema: Schema = object({}, { exclude: listOf(glob), rules: object({}, rules) });
