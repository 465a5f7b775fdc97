import { position } from '../base/finding.js';
import { Refusal, taskCommand } from '../base/refusal.js';
import { capsuleDigest, isCapsuleDigestOf } from '../digests/capsule.js';
import { digestOf } from '../files/hash.js';
import type { Continuation } from '../generated/sidecar.js';
import { type Repository, withRepository } from '../git/repository.js';
import type { Identity } from '../sidecar/relations.js';
import { makeRoom, roomNotices } from '../sidecar/room.js';
import type { Run } from '../sidecar/runs.js';
import { serialize } from '../sidecar/serialize.js';
import { type Verdict, validateSidecar } from '../sidecar/validate.js';
import { identityOf, sidecarOf } from '../tasks/paths.js';
import { blockedByPolicy } from '../tasks/policy.js';
import { openTaskOnDisk, requireDocuments, type Task, throwIfFound } from '../tasks/task.js';
import { TASK_DOCUMENT, type ValidationBlock, validationBlockOf } from '../tasks/task-document.js';
import { withDraft } from './draft.js';
import { locateTask, type TaskId, type TaskOptions } from './locate.js';
import { requireNotSparse, requireRootNotSparse } from './sparse.js';

// Every change to a record takes the one path in this file: lock, read, change, check and write.

export interface WriteOptions extends TaskOptions {
  /** This gets each thing that the user should know besides the result, such as that old notes were dropped. */
  onNotice?: ((message: string) => void) | undefined;
}

export interface WriteResult {
  taskId: string;
  /** The sidecar, or the task's folder if it has none. It is relative to the folder that holds `.wep`. */
  path: string;
  runId: string | null;
  state: Run['state'] | 'unknown';
  /** The digest of the sidecar's bytes. */
  continuationDigest: string | null;
}

/** Where a task is. */
export interface Place {
  repo: Repository;
  root: string;
  taskId: string;
}

/** A task that may be written to. */
export interface OpenTask extends Place {
  task: Task;
  documents: ReadonlyMap<string, Buffer>;
  /** A task with no sidecar gets a record with no run. */
  record: Continuation;
}

export type Step = (open: OpenTask) => Continuation | Promise<Continuation>;

export function withPlace<T>(id: TaskId, { cwd }: TaskOptions, use: (place: Place) => Promise<T>): Promise<T> {
  return withRepository(cwd, async (repo) => {
    await requireRootNotSparse(repo, cwd);
    return use({ repo, ...locateTask(id, cwd) });
  });
}

export function changeTask(id: TaskId, options: WriteOptions, step: Step): Promise<WriteResult> {
  return withPlace(id, options, (place) => applyStep(place, options, step));
}

export async function applyStep(place: Place, { onNotice }: WriteOptions, step: Step): Promise<WriteResult> {
  const { refuseNewCredentials } = await import('./credentials.js');
  return withDraft(place.root, async (draft) => {
    const open = await openForWriting(place);
    const identity = identityOf(open.task.folder);
    const documents = [...open.documents.values()];
    const haveChanged = !isCapsuleDigestOf(open.record.task.capsuleDigest, documents);

    const next = await step(open);
    const fitted = makeRoom(upToDate(next, place.repo.location.head ?? null, capsuleDigest(documents)));
    const bytes = await checkedBytes(fitted.record, identity);
    refuseNewCredentials(open.record, fitted.record, open.documents.get(TASK_DOCUMENT));
    await draft.replace(`${place.root}/${identity.path}`, bytes);

    if (haveChanged)
      onNotice?.(
        `The documents of ${place.taskId} have changed since the last write. Read them again, unless you changed them.`,
      );
    for (const notice of roomNotices(fitted, identity.path)) onNotice?.(notice);
    return resultOf(identity, fitted.record, bytes);
  });
}

export async function openForWriting(place: Place): Promise<OpenTask> {
  const task = await openTaskOnDisk(place.root, place.taskId);
  const { catalog, folder, sidecar } = task;
  throwIfFound(blockedByPolicy(catalog.policies, sidecarOf(folder)));
  const existing = sidecar && requireValid(sidecar, place.taskId);
  if (!existing) await requireNotSparse(place.repo, place.root, sidecarOf(folder));

  const documents = await requireDocuments(task);
  const record: Continuation = existing ?? {
    schemaVersion: 1,
    task: {
      taskId: folder.taskId,
      capsulePath: folder.path,
      capsuleDigest: capsuleDigest([...documents.values()]),
      capsuleRevision: { gitCommit: place.repo.location.head ?? null },
    },
    latestExecution: null,
    history: [],
  };
  return { ...place, task, documents, record };
}

export function requireBlock({ task, documents }: OpenTask): Exclude<ValidationBlock, { kind: 'unreadable' }> {
  const block = validationBlockOf(documents);
  if (block.kind === 'unreadable') throw new Refusal(`${task.folder.path}: ${block.problem}`);
  return block;
}

/** A sidecar that is not valid is never overwritten, since whatever it holds would be lost. */
export function requireValid({ status, findings: [first], record }: Verdict, taskId: string): Continuation {
  if (record) return record;
  if (status === 'error') throwIfFound(first);
  const cause = first ? `${position(first.path, first)}: ${first.message} ` : '';
  throw new Refusal(
    `${cause}Nothing is written to a sidecar that is ${status}; continuation-guard check ${taskId} lists its faults.`,
  );
}

/** Serialises a record, and has the reader check the bytes. */
export async function checkedBytes(record: Continuation, identity: Identity): Promise<Buffer> {
  const bytes = serialize(record);
  const [fault] = (await validateSidecar(bytes, identity)).findings;
  if (!fault) return bytes;
  if (fault.code !== 'too-large') throw new Refusal(`Nothing was written: ${fault.message}`);
  const remedy = `Shorten the text, or clear some with ${taskCommand('resolve', identity.taskId)}.`;
  throw new Refusal(
    `The blockers, decisions and commands of ${identity.taskId} leave no room in its record. ${remedy}`,
  );
}

export function resultOf(
  { taskId, path }: Identity,
  { latestExecution: run }: Continuation,
  bytes: Buffer,
): WriteResult {
  return {
    taskId,
    path,
    runId: run?.runId ?? null,
    state: run?.state ?? 'unknown',
    continuationDigest: digestOf(bytes),
  };
}

export function resultWithoutSidecar(taskId: string, path: string): WriteResult {
  return { taskId, path, runId: null, state: 'unknown', continuationDigest: null };
}

/** Brings a record's commit and its digest of the documents up to date. */
function upToDate(record: Continuation, commit: string | null, digest: string): Continuation {
  const { task, latestExecution: run } = record;
  const isCurrent = task.capsuleDigest === digest;
  return {
    ...record,
    task: isCurrent ? task : { ...task, capsuleDigest: digest, capsuleRevision: { gitCommit: commit } },
    latestExecution: run && { ...run, workspace: { ...run.workspace, commit } },
  };
}
