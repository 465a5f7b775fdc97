import { type Finding, finding, type Problem, type StructuralCode, wholeFile } from '../base/finding.js';
import { type Content, unreadable } from '../files/content.js';
import { type Continuation, isContinuation } from '../generated/sidecar.js';
import { parseJson } from '../json/parse.js';
import type { Source } from '../json/source.js';
import { type Place, sidecarOf } from '../tasks/paths.js';
import { field, repeatedRuns, wrongIdentity } from './relations.js';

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
export async function judge(content: Content, place: Place): Promise<Verdict> {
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

  if (isContinuation(value) && wrongIdentity(value, place).length + repeatedRuns(value).length === 0) {
    return { status: 'valid', findings: [], source, record: value };
  }
  // The validator that says why is several times the size of the one that says whether.
  const { diagnose } = await import('./diagnosis.js');
  return { status: 'invalid', findings: diagnose(value, source, place), source };
}
