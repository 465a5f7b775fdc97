import { GuardError } from '../base/guard-error.js';
import { isCapsuleDigestOf } from '../digests/capsule.js';
import { type LazyDigest, type Validation, validationOf } from '../digests/validation.js';
import { readWorkingCode } from '../digests/working-code.js';
import { rootPath } from '../digests/workspace.js';
import { defaultBranchTip } from '../git/branches.js';
import { forkPoint } from '../git/history.js';
import { type Repository, withRepository } from '../git/repository.js';
import { WorkingTree } from '../git/working-tree.js';
import type { Catalog } from '../tasks/catalog.js';
import { touchedFolders } from '../tasks/changes.js';
import { unloadedDocuments } from '../tasks/documents.js';
import { TASKS_PATH } from '../tasks/paths.js';
import { loadDocuments } from '../tasks/task.js';
import { TASK_DOCUMENT, titleOf, validationBlockOf } from '../tasks/task-document.js';
import { byNumber, catalogOnDisk, isOpen, listTasks, rowOf, type Surveyed, survey, type TaskRow } from './list.js';
import { findRoot, locateTask, type TaskId, type TaskOptions } from './locate.js';
import { withholdCredentials } from './text.js';

/** Where a task stands. Its lists are record text, in which each string that holds a credential is replaced. */
export interface TaskBrief {
  taskId: string;
  state: TaskRow['state'];
  /** How the run's claim about its tests stands against the working tree. */
  validation: Validation;
  /** Whether the five documents differ from those at the last write. */
  documentsChanged: boolean;
  progress: string[];
  blockers: string[];
  decisionsPending: string[];
}

/** A brief, with what only the text form shows. */
export interface FullBrief {
  brief: TaskBrief;
  row: TaskRow;
  title: string | undefined;
  /** What is wrong with the task's documents, in sentences that hold none of their text. */
  problems: string[];
  /** The last note of the run before, while the latest has none of its own. */
  earlierNote: string | undefined;
}

export interface Briefing {
  tasks: FullBrief[];
  /** If no task was named and this branch has none, the number of open tasks in the root. */
  openElsewhere: number;
}

/** Tells where a task stands or, with no ID, the unfinished tasks that this branch or working tree changed. */
export async function briefTasks(id?: TaskId, options: TaskOptions = {}): Promise<{ tasks: TaskBrief[] }> {
  return { tasks: (await collectBriefing(id, options)).tasks.map(({ brief }) => brief) };
}

export async function collectBriefing(id: TaskId | undefined, { cwd }: TaskOptions): Promise<Briefing> {
  const named = id === undefined ? undefined : locateTask(id, cwd);
  const root = named?.root ?? findRoot(cwd);
  if (!root) return { tasks: [], openElsewhere: 0 };

  return withRepository(cwd, async (repo) => {
    const wanted = named ? new Set([named.taskId]) : await changedTaskIds(repo, root);
    const catalog = await catalogOnDisk(root, (taskId) => wanted.has(taskId));
    const code = lazyCodeDigest(repo);
    const tasks: FullBrief[] = [];
    for await (const task of survey(catalog)) if (named || isOpen(task)) tasks.push(await briefOf(task, catalog, code));
    return {
      tasks: tasks.sort((a, b) => byNumber(a.row, b.row)),
      openElsewhere: tasks.length > 0 ? 0 : (await listTasks({ cwd })).tasks.length,
    };
  });
}

async function changedTaskIds(repo: Repository, root: string): Promise<Set<string>> {
  const prefix = rootPath(repo, root);
  const tree = new WorkingTree(repo, [`:(literal)${prefix}${TASKS_PATH}`]);
  const [base] = await Promise.all([branchStart(repo), tree.list()]);
  const folders = [...touchedFolders(await tree.changesFrom(base)).values()];
  return new Set(folders.filter((folder) => folder.root === prefix).map(({ taskId }) => taskId));
}

/** Returns where this branch left the default one. If that cannot be told, only uncommitted work counts. */
async function branchStart(repo: Repository): Promise<string> {
  const { head } = repo.location;
  if (!head) return repo.emptyTree;
  const tip = await defaultBranchTip(repo);
  return (tip && tip !== head && (await forkPoint(repo, tip, head))) || head;
}

/** All tasks share one digest. There is none if the disk is not what Git would commit, or Git cannot stage it. */
function lazyCodeDigest(repo: Repository): LazyDigest {
  let digest: ReturnType<LazyDigest> | undefined;
  return () => {
    digest ??= readWorkingCode(repo).then(
      (code) => (code.mismatches.length === 0 ? code.digest : undefined),
      (error: unknown) => (error instanceof GuardError ? undefined : Promise.reject(error)),
    );
    return digest;
  };
}

async function briefOf(task: Surveyed, catalog: Catalog, code: LazyDigest): Promise<FullBrief> {
  const row = rowOf(task);
  const record = task.sidecar?.record;
  const run = record?.latestExecution;
  const documents = await loadDocuments({ catalog, folder: task.folder });
  const unloaded = unloadedDocuments(documents);
  const block = validationBlockOf(documents);
  const isSame = (digest: string): boolean =>
    unloaded.length === 0 && isCapsuleDigestOf(digest, [...documents.values()] as Buffer[]);
  const title = titleOf(documents);
  const earlierNotes = run?.progress.length ? [] : (record?.history.at(-1)?.progress ?? []);
  return {
    brief: {
      taskId: row.taskId,
      state: row.state,
      validation: run ? await validationOf(run.validationSummary, block, { code }) : 'unchecked',
      documentsChanged: !!record && !isSame(record.task.capsuleDigest),
      progress: withholdCredentials(run?.progress ?? []),
      blockers: withholdCredentials(run?.blockers ?? []),
      decisionsPending: withholdCredentials(run?.decisionsPending ?? []),
    },
    row,
    title: title && withholdCredentials([title])[0],
    problems: [
      ...(block.kind === 'unreadable' ? [block.problem] : []),
      ...unloaded.filter((name) => name !== TASK_DOCUMENT).map((name) => `${name} is missing, or cannot be read.`),
    ],
    earlierNote: withholdCredentials(earlierNotes).at(-1),
  };
}
