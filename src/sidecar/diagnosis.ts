import { type Finding, finding, type Problem, type StructuralCode } from '../base/finding.js';
import { quoted, series } from '../base/phrases.js';
import { fitsSchema } from '../generated/sidecar-errors.js';
import { explain } from '../json/explain.js';
import { fieldName, type Source } from '../json/source.js';
import { type Place, sidecarOf } from '../tasks/paths.js';
import { repeatedRuns, wrongIdentity } from './relations.js';

/** Every fault of a version 1 record. */
export function diagnose(value: unknown, source: Source, place: Place): Finding[] {
  const found = (code: StructuralCode, problem: Problem): Finding => finding(code, sidecarOf(place), problem);
  const wrong = wrongIdentity(value, place);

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
