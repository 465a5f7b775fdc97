import type { Problem, Severity } from '../base/finding.js';
import type { Validation } from '../digests/validation.js';
import type { Continuation } from '../generated/sidecar.js';
import type { Source } from '../json/source.js';
import type { Documents } from '../tasks/documents.js';

/** The text of a sidecar, whether or not it is valid. */
export interface TextSubject {
  /** For an oversized file, this is only its start. */
  source: Source;
  /** The documents of its task. A file that is in no task folder has none. */
  documents: Documents | undefined;
  /** If this is an earlier version from the branch's history, the first commit that has it. */
  commit: string | undefined;
}

/** A valid sidecar, with all that a rule may compare it with. */
export interface RecordSubject {
  source: Source;
  record: Continuation;
  /**
   * The valid versions that this change replaces, one for each parent that has one. The list is empty for a new
   * record, and undefined if the change does not touch the file itself.
   */
  previous: readonly Continuation[] | undefined;
  documents: Documents;
  /** The number of attempts that a new task in this root gets. */
  attemptLimit: number;
  /** Whether this change is the one in which the latest run was completed. */
  becameCompleted: boolean;
  /** How the latest run's claim about its tests stands against the tree. */
  validation: Validation;
}

/**
 * A content rule. Its checks are pure functions, and it has only those that it needs. They run on changed sidecars, or
 * on all with `--audit`. A message may hold field names, validated enum values and counts, and no other record text.
 */
export interface Rule<Code extends string = string> {
  /** The name in findings and in the configuration. */
  code: Code;
  /** A few words for annotations and SARIF. */
  title: string;
  defaultSeverity: Severity;
  checkRecord?(subject: RecordSubject): Problem[];
  checkText?(subject: TextSubject): Problem[] | Promise<Problem[]>;
  /** Whether `checkText` also gets the copies beside a sidecar, and its versions in a branch's earlier commits. */
  checksCopies?: boolean;
  /** This gets the path of each file that the change adds, sidecar or not. */
  checkPath?(path: string): Problem[];
}
