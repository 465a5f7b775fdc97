import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setOutput } from '@actions/core';
import { type CheckReport, reportOf } from '../../check/result.js';
import type { Outcome } from '../../report/outcome.js';
import { printableJson } from '../../report/printable.js';
import { type Review, setbacksOf } from '../../review/assessment.js';
import { isMetadataOnly, labelsOf } from '../../review/labels.js';
import { setbackNames } from '../../review/updates.js';

export function setOutputs({ check, review, head }: Outcome): void {
  writeOutputs(reportOf(check), review, head);
}

/** Sets the outputs of a run that had no tree to check: a deleted branch or, with a cause, a run that failed. */
export function setEmptyOutputs(cause?: string): void {
  const report = { ok: cause === undefined, sidecars: [], findings: [], skipped: [] };
  writeOutputs(report, { source: 'none', chosen: undefined, approvals: [], cause }, null);
}

function writeOutputs(report: CheckReport, review: Review, head: string | null): void {
  const { boundary, commit } = review.chosen ?? {};
  const count = (...statuses: string[]): number =>
    report.sidecars.filter(({ status }) => statuses.includes(status)).length;
  const labels = labelsOf(boundary);
  const outputs = {
    valid: report.ok,
    'sidecar-count': report.sidecars.length,
    'invalid-count': count('invalid', 'error'),
    'unsupported-count': count('unsupported'),
    'unverified-count': report.findings.filter(({ code }) => code === 'unverified-completion').length,
    'workspace-status': labels.status,
    'review-boundary': labels.reviewBoundary,
    'execution-metadata': labels.executionMetadata,
    'change-kind': labels.changeKind,
    'metadata-only': boundary !== undefined && isMetadataOnly(boundary),
    setbacks: new Set(setbacksOf(review).map(({ path }) => path)).size,
    'reviewed-sha': commit ?? '',
    'reviewed-from': review.source,
    'report-path': writeReport({ ...report, head, review: reviewAsJson(review) }),
  };
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
}

function reviewAsJson({ chosen, source, cause, approvals }: Review): object {
  const boundary = chosen?.boundary;
  return {
    ...boundary,
    ...labelsOf(boundary),
    reviewed: chosen?.commit ?? null,
    reviewedFrom: source,
    metadataOnly: boundary !== undefined && isMetadataOnly(boundary),
    cause: cause ?? null,
    approvals: approvals.map((assessment) => ({
      reviewer: assessment.approval?.reviewer,
      commit: assessment.commit ?? null,
      state: assessment.state,
      dismissed: assessment.dismissed,
      filesToReview: assessment.boundary?.filesToReview ?? null,
      setbacks: setbackNames(assessment.setbacks),
    })),
  };
}

/** Writes the whole result to a new file, and returns its path. */
function writeReport(report: object): string {
  const path = join(mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), 'continuation-guard-')), 'report.json');
  writeFileSync(path, `${printableJson(report)}\n`);
  return path;
}
