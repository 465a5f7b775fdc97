import type { RuleCode, Severity } from '../base/finding.js';

const DEFAULTS: Record<RuleCode, Severity> = {
  secret: 'error',
  'duplicate-key': 'warning',
  'capsule-drift': 'warning',
  'budget-reset': 'warning',
  'run-rewritten': 'warning',
  'local-state': 'warning',
};

/** Undefined for a rule that is switched off. */
export function levelOf(code: RuleCode, configured: Partial<Record<RuleCode, Severity | 'off'>>): Severity | undefined {
  const level = configured[code] ?? DEFAULTS[code];
  return level === 'off' ? undefined : level;
}
