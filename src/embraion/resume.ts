import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import type { ProgressOption } from '../base/progress.js';
import { statOf } from '../files/disk.js';
import { type Checkpoint, isCheckpoint, isJsonObject } from '../generated/checkpoint.js';
import { gitSnapshot } from './git-snapshot.js';
import { KNOWLEDGE_FILE, PROJECT_FILE, Project, requireId, statePath } from './project.js';

export type StaleReason =
  | 'anchor-missing'
  | 'anchor-changed'
  | 'git-snapshot-unavailable'
  | 'git-snapshot-changed'
  | 'run-id-mismatch'
  | 'run-review-snapshot-stale';

/** Says whether a checkpoint is still true. It does not authorise anyone to resume the work. */
export type Resumption =
  | { 'checkpoint-id': string; status: 'missing'; reasons: ['checkpoint-missing'] }
  | {
      'checkpoint-id': string;
      'task-id': string;
      phase: Checkpoint['phase'];
      'decision-id': string | null;
      'next-action-id': string | null;
      'acceptance-path': string | null;
      'remaining-path': string | null;
      'context-id': string | null;
      'run-id': string | null;
      status: 'valid' | 'stale' | 'missing';
      reasons: StaleReason[];
      'missing-anchors': string[];
      'changed-anchors': string[];
      'evidence-paths': string[];
    };

/** Tells whether what a checkpoint recorded is still true. It changes nothing. */
export async function resumeCheckpoint(
  checkpointId: string,
  options: { cwd?: string } & ProgressOption = {},
): Promise<Resumption> {
  const path = statePath('checkpoints', requireId('checkpoint ID', checkpointId));
  const project = await Project.around(options.cwd);
  if (!statOf(project.resolve(path))?.isFile()) {
    return { 'checkpoint-id': checkpointId, status: 'missing', reasons: ['checkpoint-missing'] };
  }
  const record = project.load(path, isCheckpoint);
  requireConsistent(record, checkpointId, path);

  const anchors = Object.entries(record.anchors).map(([file, stored]) => ({ file, stored, now: project.hash(file) }));
  const missing = anchors.filter(({ now }) => !now).map(({ file }) => file);
  const changed = anchors.filter(({ now, stored }) => now && now !== stored).map(({ file }) => file);

  const snapshot = await gitSnapshot(project.git, options.onProgress);
  const isComparable = snapshot !== null && record['git-snapshot'] !== null;
  const runPath = record['run-id'] && statePath('runs', record['run-id']);
  const run = runPath && ![...missing, ...changed].includes(runPath) ? project.load(runPath, isJsonObject) : undefined;
  const conditions: [StaleReason, boolean][] = [
    ['anchor-missing', missing.length > 0],
    ['anchor-changed', changed.length > 0],
    ['git-snapshot-unavailable', !isComparable],
    ['git-snapshot-changed', isComparable && snapshot !== record['git-snapshot']],
    ['run-id-mismatch', run !== undefined && run['run-id'] !== record['run-id']],
    ['run-review-snapshot-stale', run?.review === 'passed' && (run['review-snapshot'] ?? null) !== snapshot],
  ];
  const reasons = conditions.filter(([, holds]) => holds).map(([reason]) => reason);
  const staleOrValid = reasons.length > 0 ? 'stale' : 'valid';

  return {
    'checkpoint-id': checkpointId,
    'task-id': record['task-id'],
    phase: record.phase,
    'decision-id': record['decision-id'] ?? null,
    'next-action-id': record['next-action-id'] ?? null,
    'acceptance-path': record['acceptance-path'] ?? null,
    'remaining-path': record['remaining-path'] ?? null,
    'context-id': record['context-id'] ?? null,
    'run-id': record['run-id'] ?? null,
    status: missing.length > 0 ? 'missing' : staleOrValid,
    reasons,
    'missing-anchors': missing,
    'changed-anchors': changed,
    // EmbrAIon sorts by code point, and UTF-8 bytes sort in the same order.
    'evidence-paths': anchors.map(({ file }) => file).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  };
}

function requireConsistent(record: Checkpoint, checkpointId: string, path: string): void {
  if (record['checkpoint-id'] !== checkpointId) {
    throw new GuardError(`${path}: checkpoint-id must be ${quoted(checkpointId)}, as in the file's name.`);
  }
  const unanchored = [
    PROJECT_FILE,
    KNOWLEDGE_FILE,
    record['acceptance-path'],
    record['remaining-path'],
    record['context-id'] && statePath('context', record['context-id']),
    record['run-id'] && statePath('runs', record['run-id']),
  ].find((file) => file && !Object.hasOwn(record.anchors, file));
  if (unanchored) throw new GuardError(`${path} has no anchor for ${quoted(unanchored)}. Create a new checkpoint.`);
}
