import type { JsonPath } from '../json/source.js';

// These are the rules that a schema cannot state. They take any JSON value, so that all faults are found at once.

/** Where a sidecar is, and what it must therefore say of its task. */
export interface Identity {
  /** The sidecar's path from the repository root. */
  path: string;
  taskId: string;
  capsulePath: string;
}

export function field(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

/** Whether a file elsewhere means to be a sidecar, and is not some other tool's `continuation.json`. */
export function declaresCapsule(value: unknown): boolean {
  return field(field(value, 'task'), 'capsulePath') !== undefined;
}

/** Lists the keys of `task` that name another task or folder. */
export function wrongIdentity(value: unknown, identity: Identity): { key: string; expected: string }[] {
  return [
    { key: 'taskId', expected: identity.taskId },
    { key: 'capsulePath', expected: identity.capsulePath },
  ].filter(({ key, expected }) => {
    const declared = field(field(value, 'task'), key);
    return typeof declared === 'string' && declared !== expected;
  });
}

/** Lists the past runs whose ID an earlier run in the file already has, each with the path to that run. */
export function repeatedRuns(value: unknown): { index: number; first: JsonPath }[] {
  const history = field(value, 'history');
  if (!Array.isArray(history) || history.length === 0) return [];
  const seen = new Map<unknown, JsonPath>().set(field(field(value, 'latestExecution'), 'runId'), ['latestExecution']);
  const repeats = [];
  for (const [index, run] of history.entries()) {
    const runId = field(run, 'runId');
    const first = seen.get(runId);
    if (!first) seen.set(runId, ['history', index]);
    else if (typeof runId === 'string') repeats.push({ index, first });
  }
  return repeats;
}
