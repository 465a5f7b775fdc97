import { finding } from '../base/finding.js';
import type { EnabledRule, Finding } from '../rules/registry.js';
import type { Catalog } from '../tasks/catalog.js';
import { DEFAULT_ATTEMPT_LIMIT } from '../tasks/config.js';
import type { Loaded } from './load.js';

// This is the third stage of a check. It reads nothing.

/** Applies the content rules to one loaded file. */
export async function applyRules(
  rules: readonly EnabledRule[],
  { target, sidecar, previous, documents, becameCompleted, claim }: Loaded,
  { attemptLimits }: Catalog,
): Promise<Finding[]> {
  const { source, record } = sidecar ?? {};
  if (!source) return [];
  const { entry, folder } = target.candidate;
  const attemptLimit = attemptLimits.get(folder?.root ?? '') ?? DEFAULT_ATTEMPT_LIMIT;
  const context = { previous, attemptLimit, becameCompleted, validation: claim.validation };

  const findings: Finding[] = [];
  for (const rule of rules) {
    if (target.work === 'copy-rules' && !rule.checksCopies) continue;
    const problems = [
      ...((await rule.checkText?.({ source, documents, commit: target.commit })) ?? []),
      ...((record && documents && rule.checkRecord?.({ source, record, documents, ...context })) ?? []),
    ];
    for (const problem of problems) findings.push(finding(rule.code, entry.path, problem, rule.severity));
  }
  return findings;
}

/** Applies the rules that need only a file's path. */
export function applyPathRules(rules: readonly EnabledRule[], path: string): Finding[] {
  return rules.flatMap(({ checkPath, code, severity }) =>
    (checkPath?.(path) ?? []).map((problem) => finding(code, path, problem, severity)),
  );
}
