import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setOutput } from '@actions/core';
import type { CheckReport } from '../../check/result.js';
import { printableJson } from '../../report/printable.js';
import { isMetadataOnly, labelsOf } from '../../review/labels.js';
import type { Review } from '../../review/review.js';

export function setOutputs(report: CheckReport, review: Review, head: string | undefined): void {
  const { boundary, commit } = review.chosen ?? {};
  const count = (...statuses: string[]): number =>
    report.sidecars.filter(({ status }) => statuses.includes(status)).length;
  const labels = labelsOf(boundary);
  const metadataOnly = boundary !== undefined && isMetadataOnly(boundary);

  const path = join(mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), 'continuation-guard-')), 'report.json');
  const approvals = review.approvals.map((judged) => ({
    reviewer: judged.approval?.reviewer,
    commit: judged.commit ?? null,
    state: judged.state,
    dismissed: judged.dismissed,
    filesToReview: judged.boundary?.filesToReview ?? null,
  }));
  const details = {
    reviewed: commit ?? null,
    reviewedFrom: review.source,
    metadataOnly,
    cause: review.cause ?? null,
    approvals,
  };
  writeFileSync(
    path,
    `${printableJson({ ...report, head: head ?? null, review: { ...boundary, ...labels, ...details } })}\n`,
  );

  const outputs = {
    valid: report.ok,
    'sidecar-count': report.sidecars.length,
    'invalid-count': count('invalid', 'error'),
    'unsupported-count': count('unsupported'),
    'workspace-status': labels.status,
    'review-boundary': labels.reviewBoundary,
    'execution-metadata': labels.executionMetadata,
    'change-kind': labels.changeKind,
    'metadata-only': metadataOnly,
    'reviewed-sha': commit ?? '',
    'reviewed-from': review.source,
    'report-path': path,
  };
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
}

/** For a run that had no tree to look at: a deleted branch, or, with a cause, a head that could not be read. */
export function setEmptyOutputs(cause?: string): void {
  const report = { ok: cause === undefined, sidecars: [], findings: [], skipped: [] };
  setOutputs(report, { source: 'none', chosen: undefined, approvals: [], cause }, undefined);
}
