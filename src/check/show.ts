import { listed } from '../base/finding.js';
import { digestOf } from '../files/hash.js';
import type { Continuation } from '../generated/sidecar.js';
import { sidecarOf } from '../tasks/paths.js';
import { nearestRoot, openTaskOnDisk, refuse } from '../tasks/task.js';
import type { SidecarState } from './inspection.js';

/** The result of `wep task continuation`, key for key. */
export interface ContinuationResult {
  taskId: string;
  /** Relative to the folder that holds `.wep`. */
  path: string;
  /** `missing` means that the execution is unknown, not that it has not started. */
  status: 'valid' | 'invalid' | 'unsupported' | 'missing';
  executionState: SidecarState['executionState'];
  permission: 'not-evaluated';
  verification: 'not-evaluated';
  continuationDigest: string | null;
  record: Continuation | null;
  reasons: string[];
}

/** Reads one task's sidecar from the nearest `.wep` at or above `cwd`. It needs no Git. */
export async function readContinuation(taskId: string, options: { cwd?: string } = {}): Promise<ContinuationResult> {
  const { inventory, folder, reading } = await openTaskOnDisk(nearestRoot(options.cwd), taskId);
  const { status, findings = [], record } = reading?.verdict ?? {};
  refuse(status === 'error' ? findings[0] : inventory.forbids(sidecarOf(folder)));
  return {
    taskId,
    path: sidecarOf(folder),
    status: status === undefined || status === 'error' ? 'missing' : status,
    executionState: record?.latestExecution?.state ?? 'unknown',
    permission: 'not-evaluated',
    verification: 'not-evaluated',
    continuationDigest: record && reading?.bytes ? digestOf(reading.bytes) : null,
    record: record ?? null,
    reasons: listed(findings).map(({ line, column, message }) => `${line}:${column}: ${message}`),
  };
}
