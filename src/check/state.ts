import { digestOf } from '../files/hash.js';
import type { Continuation } from '../generated/sidecar.js';
import type { Status } from '../sidecar/validate.js';
import { type Claim, UNCHECKED } from './claims.js';
import type { Loaded } from './load.js';
import type { SidecarDetails, SidecarState } from './result.js';
import type { FileToCheck } from './select.js';

// These functions reduce a loaded sidecar to what the reports show, so that its text need not be kept.

export type RecordState = Pick<SidecarState, 'executionState' | 'continuationDigest'>;

/** The digest is computed only if the bytes are given. */
export function recordStateOf(record: Continuation | undefined, bytes: Buffer | undefined): RecordState {
  return {
    executionState: record?.latestExecution?.state ?? 'unknown',
    continuationDigest: record && bytes ? digestOf(bytes) : null,
  };
}

export function stateOf(
  { candidate, isChanged }: FileToCheck,
  status: Status,
  { executionState, continuationDigest }: RecordState,
  { validation, cause }: Claim = UNCHECKED,
): SidecarState {
  const { entry, folder } = candidate;
  const taskId = folder?.taskId ?? null;
  const state = {
    path: entry.path,
    taskId,
    status,
    executionState,
    continuationDigest,
    changed: isChanged,
    validation,
  };
  return cause ? { ...state, validationCause: cause } : state;
}

export function detailsOf({ sidecar, previous }: Loaded): SidecarDetails {
  const run = sidecar?.record?.latestExecution;
  const linesOf = (list: 'blockers' | 'decisionsPending'): number[] =>
    (run?.[list] ?? []).flatMap(
      (_, index) => sidecar?.source?.atValue(['latestExecution', list, index], '').line ?? [],
    );
  return {
    wasValid: !!previous?.length,
    attempts: run ? { consumed: run.attempts.consumed, limit: run.attempts.limit } : undefined,
    blockerLines: linesOf('blockers'),
    decisionLines: linesOf('decisionsPending'),
  };
}
