import { GuardError } from '../base/guard-error.js';
import { quoted, series } from '../base/phrases.js';
import type { ProgressOption } from '../base/progress.js';
import { hasCode, statOf } from '../files/disk.js';
import { type Checkpoint, isCheckpoint } from '../generated/checkpoint.js';
import { isIgnored } from '../git/visible.js';
import { ignoreAll, serialise, writePrivate } from '../json/local-record.js';
import { collectAnchors } from './anchors.js';
import { gitSnapshot } from './git-snapshot.js';
import { frameworkPin } from './knowledge.js';
import { Project, requireId, STATE_FOLDER, statePath } from './project.js';
import { PHASES } from './schemas.js';

export interface CheckpointOptions extends ProgressOption {
  taskId: string;
  phase: Checkpoint['phase'];
  decisionId?: string;
  nextActionId?: string;
  /** This path and `remainingPath` are relative to the project's root. */
  acceptancePath?: string;
  remainingPath?: string;
  contextId?: string;
  runId?: string;
  /** Any folder in the project. The default is the current one. */
  cwd?: string;
}

/** Records where a task stands, in EmbrAIon's format. An ID can be used once. */
export async function createCheckpoint(checkpointId: string, options: CheckpointOptions): Promise<Checkpoint> {
  const optionalId = (name: string, id: string | undefined): string | null =>
    id === undefined ? null : requireId(name, id);
  if (!PHASES.includes(options.phase)) throw new GuardError(`The phase must be ${series(PHASES.map(quoted), 'or')}.`);
  const fields = {
    'schema-version': 1,
    'checkpoint-id': requireId('checkpoint ID', checkpointId),
    'task-id': requireId('task ID', options.taskId),
    phase: options.phase,
    'decision-id': optionalId('decision ID', options.decisionId),
    'next-action-id': optionalId('next action ID', options.nextActionId),
    'acceptance-path': options.acceptancePath || null,
    'remaining-path': options.remainingPath || null,
    'context-id': optionalId('context ID', options.contextId),
    'run-id': optionalId('run ID', options.runId),
  };

  const project = await Project.around(options.cwd);
  const path = statePath('checkpoints', checkpointId);
  const alreadyExists = new GuardError(
    `The checkpoint ${checkpointId} already exists, and is never overwritten. Use a new ID.`,
  );
  if (statOf(project.resolve(path))) throw alreadyExists;

  const anchors = collectAnchors(project, {
    taskFiles: [fields['acceptance-path'], fields['remaining-path']].filter((file) => file !== null),
    contextId: fields['context-id'],
    runId: fields['run-id'],
  });
  const draft = {
    ...fields,
    'framework-pin': frameworkPin(project),
    'git-snapshot': null,
    anchors,
    // This is how Python's isoformat() writes a time.
    'created-utc': new Date().toISOString().replace('Z', '000+00:00').replace('.000000', ''),
  };
  // This refuses a record that is too large before the .gitignore below is written.
  serialise(path, draft, isCheckpoint);

  // If Git saw the checkpoint's file, writing it would change the Git snapshot, and make it stale at once.
  if (!project.git || !(await isIgnored(project.git, path))) ignoreAll(project.resolve(`${STATE_FOLDER}.gitignore`));

  const { text, record } = serialise(
    path,
    { ...draft, 'git-snapshot': await gitSnapshot(project.git, options.onProgress) },
    isCheckpoint,
  );
  try {
    writePrivate(project.resolve(path), text, true);
  } catch (error) {
    throw hasCode(error, 'EEXIST') && statOf(project.resolve(path)) ? alreadyExists : error;
  }
  return record;
}
