import { type Finding, finding, type Problem, type RuleCode } from '../base/finding.js';
import type { Change } from '../files/tree.js';
import type { GitTree } from '../git/trees.js';
import { budgetReset } from '../rules/budget-reset.js';
import { capsuleDrift } from '../rules/capsule-drift.js';
import { duplicateKey } from '../rules/duplicate-key.js';
import { Evidence } from '../rules/evidence.js';
import { levelOf } from '../rules/levels.js';
import type { Rule } from '../rules/rule.js';
import { runRewritten } from '../rules/run-rewritten.js';
import { withSecrets } from '../rules/secret.js';
import type { Inventory, Reading } from '../tasks/inventory.js';
import type { Candidate } from '../tasks/layout.js';

/** The rules that need a valid record. */
const RECORD_RULES: readonly [RuleCode, Rule][] = [
  ['capsule-drift', capsuleDrift],
  ['budget-reset', budgetReset],
  ['run-rewritten', runRewritten],
];

/** Reads the candidates, and gives each with what the content rules find in it. */
export async function* audit(
  tree: GitTree,
  inventory: Inventory,
  candidates: readonly Candidate[],
  perParent: readonly Change[][],
): AsyncGenerator<[Reading, Finding[]]> {
  const { rules } = inventory.config;
  const isOn = (code: RuleCode): boolean => levelOf(code, rules) !== undefined;
  const evidence = new Evidence(tree, candidates, {
    perParent,
    wants: (path, purpose) =>
      (purpose === 'documents' ? isOn('capsule-drift') : isOn('budget-reset') || isOn('run-rewritten')) &&
      !inventory.forbids(path),
  });
  tree.expect(evidence.entries);

  const readings = withSecrets(inventory.read(candidates), ({ verdict }) =>
    isOn('secret') ? verdict?.source : undefined,
  );
  try {
    for await (const [reading, secrets] of readings) {
      const { source, record } = reading.verdict ?? {};
      const context = await evidence.next();
      const apply = (code: RuleCode, run: () => Problem[]): Finding[] => {
        const level = levelOf(code, rules);
        return level ? run().map((problem) => finding(code, reading.candidate.entry.path, problem, level)) : [];
      };
      yield [
        reading,
        [
          ...apply('secret', () => secrets),
          ...apply('duplicate-key', () => (source?.isJson ? duplicateKey(source) : [])),
          ...RECORD_RULES.flatMap(([code, rule]) =>
            apply(code, () => (source && record ? rule({ source, record, ...context }) : [])),
          ),
        ],
      ];
    }
  } finally {
    await evidence.close();
  }
}
