import { GuardError } from '../base/guard-error.js';
import { isCapsuleDigestOf } from '../digests/capsule.js';
import { type LazyDigest, type Validation, validationOf } from '../digests/validation.js';
import { requireCommittableCode } from '../digests/working-code.js';
import { rootPath } from '../digests/workspace.js';
import type { Continuation } from '../generated/sidecar.js';
import { pathsChangedOnBranch } from '../git/branches.js';
import { type Repository, withRepository } from '../git/repository.js';
import type { Catalog } from '../tasks/catalog.js';
import { unloadedDocuments } from '../tasks/documents.js';
import { TASKS_PATH, tasksAround } from '../tasks/paths.js';
import { loadDocuments } from '../tasks/task.js';
import { TASK_DOCUMENT, titleOf, validationBlockOf } from '../tasks/task-document.js';
import { byNumber, catalogOnDisk, isOpen, listTasks, rowOf, type Surveyed, survey, type TaskRow } from './list.js';
import { findRoot, locateTask, type TaskId, type TaskOptions } from './locate.js';
import { requireRootNotSparse } from './sparse.js';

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
    await requireRootNotSparse(repo, cwd);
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
  const paths = await pathsChangedOnBranch(repo, prefix + TASKS_PATH);
  const tasks = paths.flatMap(tasksAround).filter((task) => task.root === prefix);
  return new Set(tasks.map(({ taskId }) => taskId));
}

/** All tasks share one digest. There is none if the disk is not what Git would commit, or Git cannot stage it. */
function lazyCodeDigest(repo: Repository): LazyDigest {
  let digest: ReturnType<LazyDigest> | undefined;
  return () => {
    digest ??= requireCommittableCode(repo).then(
      (code) => code.digest,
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
  const validation = run ? await validationOf(run.validationSummary, block, { code }) : 'unchecked';
  const { title, earlierNote, ...lists } = await safeTexts(record, titleOf(documents));
  const documentsChanged = !!record && !isSame(record.task.capsuleDigest);
  return {
    brief: { taskId: row.taskId, state: row.state, validation, documentsChanged, ...lists },
    row,
    title,
    problems: [
      ...(block.kind === 'unreadable' ? [block.problem] : []),
      ...unloaded.filter((name) => name !== TASK_DOCUMENT).map((name) => `${name} is missing, or cannot be read.`),
    ],
    earlierNote,
  };
}

/** Returns all the text that a briefing shows, with the credentials withheld. */
async function safeTexts(
  record: Continuation | undefined,
  title: string | undefined,
): Promise<Pick<TaskBrief, 'progress' | 'blockers' | 'decisionsPending'> & Pick<FullBrief, 'title' | 'earlierNote'>> {
  const { holdsCredential, withholdCredentials } = await import('./credentials.js');
  const { progress = [], blockers = [], decisionsPending = [] } = record?.latestExecution ?? {};
  const earlier = progress.length > 0 ? [] : (record?.history.at(-1)?.progress ?? []);
  const titles = title ? [title] : [];
  // Nearly every record is clean, which one search of all its text shows.
  const isClean = !holdsCredential([titles, progress, blockers, decisionsPending, earlier].flat().join('\n'));
  const safe = (texts: string[]): string[] => (isClean ? texts : withholdCredentials(texts));
  return {
    title: safe(titles)[0],
    progress: safe(progress),
    blockers: safe(blockers),
    decisionsPending: safe(decisionsPending),
    earlierNote: safe(earlier).at(-1),
  };
}
