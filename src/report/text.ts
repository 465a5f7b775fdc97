import { type Finding, isError, position, type Severity } from '../base/finding.js';
import { plural, shortId } from '../base/phrases.js';
import type { CheckReport } from '../check/inspection.js';
import { type Boundary, type Comparison, isChange } from '../review/labels.js';
import { printable } from './printable.js';

export interface TextStyle {
  /** Turns a path from the repository root into one that opens from where the user is. */
  locate?(path: string): string;
  paint?(severity: Severity): string;
}

export const ONLY_METADATA = 'Only execution metadata changed since the review';

export function findingLine(found: Finding, { locate, paint }: TextStyle = {}): string {
  const where = printable(position(locate?.(found.path) ?? found.path, found));
  return `${where}: ${paint?.(found.severity) ?? found.severity}: ${printable(found.message)} [${found.code}]`;
}

export function tallyLine({ sidecars, findings, skipped }: CheckReport): string {
  const errors = findings.filter(isError).length;
  const valid = sidecars.filter(({ status }) => status === 'valid').length;
  const extras = [
    errors > 0 && plural(errors, 'error'),
    findings.length > errors && plural(findings.length - errors, 'warning'),
    skipped.length > 0 && `${plural(skipped.length, 'other file')} skipped`,
  ];
  const count = sidecars.length === 0 ? 'No sidecars found' : `${valid} of ${plural(sidecars.length, 'sidecar')} valid`;
  return `${[count, ...extras].filter(Boolean).join(', ')}.`;
}

export function checkLines(report: CheckReport, style?: TextStyle): string[] {
  return [...report.findings.map((found) => findingLine(found, style)), tallyLine(report)];
}

export function isMetadataOnly({ status, reviewBoundary }: Boundary): boolean {
  return status !== 'CURRENT' && reviewBoundary === 'CURRENT';
}

/** What has changed since a review, in one sentence. */
function boundarySentence(boundary: Boundary): string {
  if (isMetadataOnly(boundary)) return `${ONLY_METADATA}.`;
  if (boundary.reviewBoundary === 'CURRENT') return 'Nothing changed since the review.';
  if (boundary.changeKind === 'BASE_UPDATE') return 'The reviewed change is the same, on a newer base.';
  return `${plural(boundary.filesToReview.length, 'file')} to review.`;
}

export function comparisonLines(comparison: Comparison, { locate }: TextStyle = {}): string[] {
  const name = (id: string): string => (/^[0-9a-f]+$/.test(id) ? shortId(id) : id);
  const { reviewed, head, base, filesToReview, tasks, notes } = comparison;
  const changedTasks = tasks.filter(({ executionMetadata }) => isChange(executionMetadata));
  return [
    boundarySentence(comparison),
    ...filesToReview.map((path) => `  ${locate?.(path) ?? path}`),
    '',
    `Compared:            ${name(reviewed)} with ${name(head)}${base ? `, on the base ${shortId(base)}` : ''}`,
    `Workspace status:    ${comparison.status}`,
    `Review boundary:     ${comparison.reviewBoundary}`,
    `Change kind:         ${comparison.changeKind}`,
    `Execution metadata:  ${comparison.executionMetadata}`,
    ...changedTasks.map(
      (task) => `  ${task.taskId}: ${task.executionMetadata}${task.reviewed ? '' : ' (not a reviewed task)'}`,
    ),
    ...notes,
  ].map(printable);
}
