import { basename, dirname, resolve } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { taskCommand } from '../base/refusal.js';
import { readBounded, statOf } from '../files/disk.js';
import type { Continuation } from '../generated/sidecar.js';
import { withRepository } from '../git/repository.js';
import { makeRoom, roomNotices } from '../sidecar/room.js';
import { moveTo } from '../sidecar/steps.js';
import { SIDECAR_LIMIT, validateWherever } from '../sidecar/validate.js';
import { folderName, identityOf, sidecarOf, TASKS_PATH, type TaskRef } from '../tasks/paths.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { throwIfFound } from '../tasks/task.js';
import { move } from './draft.js';
import { findRoot, tasksIn } from './locate.js';
import { withNextId } from './numbering.js';
import { requireNotSparse } from './sparse.js';
import {
  checkedBytes,
  requireValid,
  resultOf,
  resultWithoutSidecar,
  type WriteOptions,
  type WriteResult,
} from './write.js';

/** Gives a task the next free number, in its folder's name and its sidecar. `folder` is its name or its path. */
export function renumberTask(folder: string, { cwd, onNotice }: WriteOptions = {}): Promise<WriteResult> {
  return withRepository(cwd, (repo) => {
    const { root, task } = locateFolder(folder, cwd, repo.requireWorkingTree());
    return withNextId(repo, root, async (taskId, draft) => {
      const renamed = { ...task, taskId, path: task.path.replace(task.taskId, taskId) };
      const moveFolder = (): Promise<void> => move(`${root}/${task.path}`, `${root}/${renamed.path}`);
      const record = await readRecord(root, task);
      if (!record) {
        await requireNotSparse(repo, root, sidecarOf(task));
        await moveFolder();
        return resultWithoutSidecar(taskId, renamed.path);
      }

      const identity = identityOf(renamed);
      const fitted = makeRoom(moveTo(record, identity));
      const bytes = await checkedBytes(fitted.record, identity);
      // If the process dies between these two steps, running the command again finishes the job.
      await draft.replace(`${root}/${sidecarOf(task)}`, bytes);
      await moveFolder().catch(async (error: unknown) => {
        await draft.replace(`${root}/${sidecarOf(task)}`, await checkedBytes(record, { ...identity, ...record.task }));
        throw error;
      });
      for (const notice of roomNotices(fitted, identity.path)) onNotice?.(notice);
      return resultOf(identity, fitted.record, bytes);
    });
  });
}

/** A path may start at the current folder or, as in a finding, at the top of the repository. */
function locateFolder(folder: string, cwd: string | undefined, top: string): { root: string; task: TaskRef } {
  const path = [cwd ?? '.', top].map((start) => resolve(start, folder)).find((found) => statOf(found));
  const root = findRoot(path ? dirname(path) : cwd);
  const task = root && tasksIn(root).find((found) => folderName(found) === basename(path ?? folder));
  if (task && statOf(`${root}/${task.path}`)?.isDirectory()) return { root, task };
  throw new GuardError(
    `${quoted(folder)} is not a folder in ${TASKS_PATH}. Run ${taskCommand('list --all')} for their names.`,
  );
}

/** The record may name another folder, as it does in a copy of a task. */
async function readRecord(root: string, task: TaskRef): Promise<Continuation | undefined> {
  const path = sidecarOf(task);
  throwIfFound(blockedByPolicy(policiesOnDisk(root), path, ''));
  const content = readBounded(`${root}/${path}`, SIDECAR_LIMIT);
  return content === 'absent'
    ? undefined
    : requireValid(await validateWherever(content, identityOf(task)), task.taskId);
}
