import { mostUrgent } from '../base/finding.js';
import { digestOf } from '../files/hash.js';
import type { Continuation } from '../generated/sidecar.js';
import type { Run } from '../sidecar/runs.js';
import { sidecarOf } from './paths.js';
import { blockedByPolicy } from './policy.js';
import { nearestRoot, openTaskOnDisk, throwIfFound } from './task.js';

/** The result of `wep task continuation`, key for key. */
export interface ContinuationResult {
  taskId: string;
  /** Relative to the folder that holds `.wep`. */
  path: string;
  /** `missing` means that the execution is unknown, not that it has not started. */
  status: 'valid' | 'invalid' | 'unsupported' | 'missing';
  executionState: Run['state'] | 'unknown';
  permission: 'not-evaluated';
  verification: 'not-evaluated';
  continuationDigest: string | null;
  record: Continuation | null;
  reasons: string[];
}

/** Reads one task's sidecar from the nearest `.wep` at or above `cwd`. It needs no Git. */
export async function readContinuation(taskId: string, options: { cwd?: string } = {}): Promise<ContinuationResult> {
  const { catalog, folder, sidecar } = await openTaskOnDisk(nearestRoot(options.cwd), taskId);
  const { status, findings = [], record, bytes } = sidecar ?? {};
  throwIfFound(status === 'error' ? findings[0] : blockedByPolicy(catalog.policies, sidecarOf(folder)));
  return {
    taskId,
    path: sidecarOf(folder),
    status: status === undefined || status === 'error' ? 'missing' : status,
    executionState: record?.latestExecution?.state ?? 'unknown',
    permission: 'not-evaluated',
    verification: 'not-evaluated',
    continuationDigest: record && bytes ? digestOf(bytes) : null,
    record: record ?? null,
    reasons: mostUrgent(findings).map(({ line, column, message }) => `${line}:${column}: ${message}`),
  };
}
