import { isError, position, type Severity } from '../base/finding.js';
import { grouped, plural } from '../base/phrases.js';
import {
  type CheckReport,
  type CheckResult,
  type FailOn,
  partitionFindings,
  type SidecarState,
} from '../check/result.js';
import type { Finding } from '../rules/registry.js';
import { printable } from './printable.js';

export interface TextStyle {
  /** Turns a path from the repository root into one that opens from where the user is. */
  locate?(path: string): string;
  paint?(severity: Severity): string;
}

export function findingLine(found: Finding, { locate, paint }: TextStyle = {}): string {
  const where = printable(position(locate?.(found.path) ?? found.path, found));
  return `${where}: ${paint?.(found.severity) ?? found.severity}: ${printable(found.message)} [${found.code}]`;
}

export function tallyLine({ sidecars, findings, skipped }: Omit<CheckReport, 'ok'>): string {
  const errors = findings.filter(isError).length;
  const valid = sidecars.filter(({ status }) => status === 'valid').length;
  const extras = [
    errors > 0 && plural(errors, 'error'),
    findings.length > errors && plural(findings.length - errors, 'warning'),
    skipped.length > 0 && `${plural(skipped.length, 'other file')} skipped`,
  ];
  const count =
    sidecars.length === 0 ? 'No sidecars found' : `${grouped(valid)} of ${plural(sidecars.length, 'sidecar')} valid`;
  return `${[count, ...extras].filter(Boolean).join(', ')}.`;
}

/** Counts the errors that fail nothing because this change did not touch their files. */
export function oldErrorsLine(old: readonly Finding[]): string {
  const files = new Set(old.map(({ path }) => path)).size;
  return `${plural(old.length, 'older error')} in ${plural(files, 'file')} that this change did not touch.`;
}

function uncheckedLine({ path, validationCause }: SidecarState, { locate }: TextStyle = {}): string[] {
  if (!validationCause) return [];
  return [printable(`${locate?.(path) ?? path}: note: Its tests were not checked. ${validationCause}`)];
}

export function checkLines(result: CheckResult, failOn: FailOn, style?: TextStyle): string[] {
  const { shown, old } = partitionFindings(result, failOn);
  return [
    ...shown.map((found) => findingLine(found, style)),
    ...result.sidecars.flatMap((sidecar) => uncheckedLine(sidecar, style)),
    tallyLine({ ...result, findings: shown }),
    ...(old.length > 0 ? [`Not shown: ${oldErrorsLine(old)}`] : []),
  ];
}
