import { type FindingWith, type Severity, STRUCTURAL_TITLES, type StructuralCode } from '../base/finding.js';
import type { ConfigFile } from '../generated/config.js';
import type { Config } from '../tasks/config.js';
import { budgetReset } from './budget-reset.js';
import { capsuleDrift } from './capsule-drift.js';
import { duplicateKey } from './duplicate-key.js';
import { localState } from './local-state.js';
import type { Rule } from './rule.js';
import { runRewritten } from './run-rewritten.js';
import { secret } from './secret.js';
import { unverifiedCompletion } from './unverified-completion.js';

/** Every content rule, in the order of docs/findings.md. */
export const RULES: readonly Rule<RuleCode>[] = [
  secret,
  unverifiedCompletion,
  duplicateKey,
  capsuleDrift,
  budgetReset,
  runRewritten,
  localState,
];

/** The build generates the configuration's type from `RULES`, so a new code is known after `npm run bundle`. */
export type RuleCode = keyof NonNullable<ConfigFile['rules']>;

export type Finding = FindingWith<StructuralCode | RuleCode>;

export interface EnabledRule extends Rule<RuleCode> {
  severity: Severity;
}

/** The title of every code, structural or not. */
export const TITLES = {
  ...STRUCTURAL_TITLES,
  ...Object.fromEntries(RULES.map(({ code, title }) => [code, title])),
} as Record<Finding['code'], string>;

/** Lists the rules that a configuration leaves on, each with its severity. */
export function enabledRules(config: Config): EnabledRule[] {
  return RULES.flatMap((rule) => {
    const severity = config.rules[rule.code] ?? rule.defaultSeverity;
    return severity === 'off' ? [] : { ...rule, severity };
  });
}
