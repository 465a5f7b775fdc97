import { finding, type Problem, type StructuralCode, type StructuralFinding, wholeFile } from '../base/finding.js';
import { taskCommand } from '../base/refusal.js';
import { type Content, unreadable } from '../files/content.js';
import { type Continuation, isContinuation } from '../generated/sidecar.js';
import { decodeText, parseJson } from '../json/parse.js';
import { Source } from '../json/source.js';
import { hasConflictMarkers } from './markers.js';
import { field, type Identity, repeatedRuns, wrongIdentity } from './relations.js';

export const SIDECAR_LIMIT = 65_536;

const CONFLICT_MESSAGE = `The file has merge conflict markers. Run ${taskCommand('merge')}, or resolve it by hand if the merge is over.`;

/** wep's reader gives the first three. `error` stands for a file that it refuses to read. */
export type Status = 'valid' | 'invalid' | 'unsupported' | 'error';

export interface Verdict {
  status: Status;
  findings: StructuralFinding[];
  /** The text, as far as the file was loaded. */
  source?: Source | undefined;
  /** There is one only if the status is `valid`. */
  record?: Continuation;
}

/** Validates the content of a task's sidecar as wep's reader does. */
export async function validateSidecar(content: Content, identity: Identity): Promise<Verdict> {
  const refused = (status: Status, code: StructuralCode, problem: Problem, source?: Source): Verdict => ({
    status,
    findings: [finding(code, identity.path, problem)],
    source,
  });
  if (content === 'absent' || content === 'not-regular') {
    return refused('error', 'not-regular-file', wholeFile(unreadable(content, SIDECAR_LIMIT)));
  }
  if (content === 'too-large' || content.length > SIDECAR_LIMIT) {
    const message = `${unreadable('too-large', SIDECAR_LIMIT)} Shorten it, or drop its oldest runs.`;
    const source = content === 'too-large' ? undefined : new Source(decodeText(content).text, false);
    return refused('invalid', 'too-large', wholeFile(message), source);
  }

  const { source, value, fault } = parseJson(content);
  if (fault) {
    const isConflict = fault.code === 'syntax' && hasConflictMarkers(source.text);
    const problem = isConflict ? { ...fault.problem, message: CONFLICT_MESSAGE } : fault.problem;
    return refused('invalid', fault.code, problem, source);
  }

  const version = field(value, 'schemaVersion');
  if (Number.isInteger(version) && version !== 1) {
    const problem = source.atValue(['schemaVersion'], 'Only schemaVersion 1 is supported. Write a version 1 record.');
    return refused('unsupported', 'unsupported-version', problem, source);
  }

  if (isContinuation(value) && wrongIdentity(value, identity).length + repeatedRuns(value).length === 0) {
    return { status: 'valid', findings: [], source, record: value };
  }
  // The validator that explains faults is several times the size of the one above, and few runs need it.
  const { diagnose } = await import('./diagnosis.js');
  // A source keeps the positions that it works out. Kept for whole batches, they can double a large check's memory.
  return { status: 'invalid', findings: diagnose(value, new Source(source.text, true), identity), source };
}

/** Does what `validateSidecar` does, but lets the record name another folder. It is for one that is being moved. */
export function validateWherever(content: Content, identity: Identity): Promise<Verdict> {
  const value = typeof content === 'string' ? undefined : parseJson(content).value;
  return validateSidecar(content, isContinuation(value) ? { ...identity, ...value.task } : identity);
}
