import { finding, type Problem, type StructuralCode, type StructuralFinding } from '../base/finding.js';
import { quoted, series } from '../base/phrases.js';
import { fitsSchema } from '../generated/sidecar-errors.js';
import { explain } from '../json/explain.js';
import { fieldName, type Source } from '../json/source.js';
import { type Identity, repeatedRuns, wrongIdentity } from './relations.js';

/** Lists every fault of a version 1 record. */
export function diagnose(value: unknown, source: Source, identity: Identity): StructuralFinding[] {
  const found = (code: StructuralCode, problem: Problem): StructuralFinding => finding(code, identity.path, problem);
  const wrong = wrongIdentity(value, identity);

  // The exact value says more than the schema's pattern for the same field.
  const problems = explain(fitsSchema(value) ? [] : (fitsSchema.errors ?? []), source).filter(({ pointer }) =>
    wrong.every(({ key }) => pointer !== `/task/${key}`),
  );
  for (const { index, first } of repeatedRuns(value)) {
    const path = ['history', index, 'runId'];
    problems.push(source.atValue(path, `${fieldName(path)} must differ from that of ${fieldName(first)}.`));
  }

  const findings = problems.map((problem) => found('schema', problem));
  if (wrong[0]) {
    const demands = series(wrong.map(({ key, expected }) => `task.${key} must be ${quoted(expected)}`));
    findings.push(found('identity', source.atValue(['task', wrong[0].key], `In this folder, ${demands}.`)));
  }
  return findings;
}
