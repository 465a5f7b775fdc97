import { type Content, unreadable } from '../files/content.js';
import { type Finding, finding, type Problem, type StructuralCode, wholeFile } from '../finding.js';
import { type Continuation, isContinuation } from '../generated/sidecar.js';
import { explain } from '../json/explain.js';
import { parseJson } from '../json/parse.js';
import { fieldName, type JsonPath, type Source } from '../json/source.js';
import { quoted, series } from '../phrases.js';
import { type Place, sidecarOf } from './place.js';

export const SIDECAR_LIMIT = 65_536;

export type Status = 'valid' | 'invalid' | 'unsupported' | 'error';

export interface Verdict {
  status: Status;
  findings: Finding[];
  /** The text, if the file was loaded. */
  source?: Source;
  /** Only if it is valid. */
  record?: Continuation;
}

/** What wep's reader makes of the file at a task's sidecar path. */
export function judge(content: Content, place: Place): Verdict {
  const found = (code: StructuralCode, problem: Problem): Finding => finding(code, sidecarOf(place), problem);
  if (typeof content === 'string') {
    const message = unreadable(content, SIDECAR_LIMIT);
    return content === 'too-large'
      ? { status: 'invalid', findings: [found(content, wholeFile(`${message} Shorten it, or drop its oldest runs.`))] }
      : { status: 'error', findings: [found('not-regular-file', wholeFile(message))] };
  }

  const { source, value, fault } = parseJson(content);
  if (fault) return { status: 'invalid', findings: [found(fault.code, fault.problem)], source };

  const version = field(value, 'schemaVersion');
  if (Number.isInteger(version) && version !== 1) {
    const problem = source.atValue(['schemaVersion'], 'Only schemaVersion 1 is supported. Write a version 1 record.');
    return { status: 'unsupported', findings: [found('unsupported-version', problem)], source };
  }

  const wrong = wrongIdentity(value, place);
  const repeated = repeatedRuns(value, source);
  const fits = isContinuation(value);
  if (fits && wrong.length + repeated.length === 0) return { status: 'valid', findings: [], source, record: value };

  // The exact value says more than the schema's pattern for the same field.
  const problems = explain(isContinuation.errors ?? [], source).filter(({ pointer }) =>
    wrong.every(({ key }) => pointer !== `/task/${key}`),
  );
  const findings = [...problems, ...repeated].map((problem) => found('schema', problem));
  if (wrong[0]) {
    const demands = series(wrong.map(({ key, expected }) => `task.${key} must be ${quoted(expected)}`));
    findings.push(found('identity', source.atValue(['task', wrong[0].key], `In this folder, ${demands}.`)));
  }
  return { status: 'invalid', findings, source };
}

/** Whether a file elsewhere means to be a sidecar, and is not some other tool's `continuation.json`. */
export function declaresCapsule(value: unknown): boolean {
  return field(field(value, 'task'), 'capsulePath') !== undefined;
}

function field(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function wrongIdentity(value: unknown, place: Place): { key: string; expected: string }[] {
  return [
    { key: 'taskId', expected: place.taskId },
    { key: 'capsulePath', expected: place.path.slice(place.root.length) },
  ].filter(({ key, expected }) => {
    const declared = field(field(value, 'task'), key);
    return typeof declared === 'string' && declared !== expected;
  });
}

function repeatedRuns(value: unknown, source: Source): Problem[] {
  const history = field(value, 'history');
  if (!Array.isArray(history)) return [];
  const seen = new Map<unknown, JsonPath>([[field(field(value, 'latestExecution'), 'runId'), ['latestExecution']]]);
  return history.flatMap((run, index) => {
    const runId = field(run, 'runId');
    const first = seen.get(runId);
    if (!first) seen.set(runId, ['history', index]);
    if (!first || typeof runId !== 'string') return [];
    const path = ['history', index, 'runId'];
    return source.atValue(path, `${fieldName(path)} must differ from that of ${fieldName(first)}.`);
  });
}
