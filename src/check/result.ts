import { isError } from '../base/finding.js';
import type { Validation } from '../digests/validation.js';
import type { Change } from '../files/tree.js';
import type { Finding } from '../rules/registry.js';
import type { Run } from '../sidecar/runs.js';
import type { Status } from '../sidecar/validate.js';
import type { Catalog } from '../tasks/catalog.js';

export interface SidecarState {
  /** Relative to the repository root. */
  path: string;
  /** It is null for a file that is in no task folder. */
  taskId: string | null;
  status: Status;
  /** The latest run's state, as declared. */
  executionState: Run['state'] | 'unknown';
  /** The digest of the file's bytes. It is null unless the sidecar is valid. */
  continuationDigest: string | null;
  changed: boolean;
  /** How the latest run's claim about its tests stands against this tree. It does not prove that they ran. */
  validation: Validation;
  /** Why a changed sidecar's claim is `unchecked`, if something stood in the way. */
  validationCause?: string;
}

/** What `check` gives its users. */
export interface CheckReport {
  /** Whether there is no finding of severity `error`. */
  ok: boolean;
  sidecars: SidecarState[];
  findings: Finding[];
  /** The files named `continuation.json` that are excluded, or belong to some other tool. */
  skipped: string[];
}

/** What a report may say of a changed, valid sidecar. It holds numbers and validated enum values, and no text. */
export interface SidecarDetails {
  /** Whether the change replaces a valid version of the file. */
  wasValid: boolean;
  attempts: Pick<Run['attempts'], 'consumed' | 'limit'> | undefined;
  /** The line of each of the latest run's blockers. */
  blockerLines: number[];
  decisionLines: number[];
}

/** What a check found, with the facts that the hooks and the action go on from. */
export interface CheckResult extends Omit<CheckReport, 'ok'> {
  /** The paths whose findings come with this change. */
  changedPaths: ReadonlySet<string>;
  /** The details of each changed, valid sidecar, by path. */
  details: ReadonlyMap<string, SidecarDetails>;
  changes: Change[];
  catalog: Catalog;
}

export const FAIL_ON = ['any', 'changed', 'never'] as const;

/** Which errors make a check fail. */
export type FailOn = (typeof FAIL_ON)[number];

export function reportOf({ sidecars, findings, skipped }: CheckResult): CheckReport {
  return { ok: !findings.some(isError), sidecars, findings, skipped };
}

/** Lists the errors that come with this change. */
export function newErrors({ findings, changedPaths }: CheckResult): Finding[] {
  return findings.filter((found) => isError(found) && changedPaths.has(found.path));
}

export function fails(result: CheckResult, failOn: FailOn): boolean {
  return failOn === 'any' ? result.findings.some(isError) : failOn === 'changed' && newErrors(result).length > 0;
}

/** Splits the findings into those to show, and the errors in unchanged files that `changed` only counts. */
export function partitionFindings(result: CheckResult, failOn: FailOn): { shown: Finding[]; old: Finding[] } {
  const isOld = (found: Finding): boolean =>
    failOn === 'changed' && isError(found) && !result.changedPaths.has(found.path);
  return { shown: result.findings.filter((found) => !isOld(found)), old: result.findings.filter(isOld) };
}
