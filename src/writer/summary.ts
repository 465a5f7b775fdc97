import { contractDigest } from '../digests/code.js';
import type { ValidationSummary } from '../sidecar/runs.js';

// These are the three validation summaries that we write.

export interface CommandResult {
  command: string;
  status: 'passed' | 'failed';
}

export function emptySummary(): ValidationSummary {
  return { contractDigest: contractDigest([]), codeReviewContentDigest: null, required: [], status: 'unknown' };
}

export function notApplicableSummary(reason: string): ValidationSummary {
  return { ...emptySummary(), status: 'not-applicable-to-runtime', reason };
}

export function summaryOf(results: CommandResult[], codeDigest: string): ValidationSummary {
  return {
    contractDigest: contractDigest(results.map(({ command }) => command)),
    codeReviewContentDigest: codeDigest,
    required: results,
    status: results.every(({ status }) => status === 'passed') ? 'complete' : 'incomplete',
  };
}
