import { GuardError } from '../base/guard-error.js';
import { withFrozenWorkingTree } from '../git/freeze.js';
import { LocalHistory } from '../git/history.js';
import { type Repository, withRepository } from '../git/repository.js';
import { CommitTree } from '../git/trees.js';
import { requireTaskId } from '../tasks/paths.js';
import { compareCommits } from './commits.js';
import { type Comparison, WORKING_TREE } from './labels.js';
import { type Lineage, trace } from './lineage.js';

export interface CompareOptions {
  /** The commit that was reviewed, or `SNAPSHOT:<id>`. */
  reviewed: string;
  /** The default is the working tree. */
  head?: string;
  /** The branch that the change is to be merged into. The default is `origin/HEAD`. */
  base?: string;
  /** The tasks whose sidecars count as execution metadata. The default is those that the reviewed change touched. */
  tasks?: readonly string[];
  /** Any folder in the repository. The default is the current one. */
  cwd?: string;
}

/** Tells whether anything that a reviewer must read has changed since a review. It throws where it cannot tell. */
export function compareReview(options: CompareOptions): Promise<Comparison> {
  return withRepository(options.cwd, (repo) => compareInRepository(repo, options));
}

export async function compareInRepository(repo: Repository, options: CompareOptions): Promise<Comparison> {
  const taskIds = (options.tasks ?? []).map(requireTaskId);
  if (!options.reviewed.startsWith('SNAPSHOT:')) return compareWithCommit(repo, options, taskIds);
  if (options.head !== undefined || options.base !== undefined || taskIds.length > 0) {
    throw new GuardError(
      'A snapshot is compared with the working tree, for its own task. Leave out the head, base and tasks.',
    );
  }
  return (await import('../snapshot/compare.js')).compareWithSnapshot(repo, options.reviewed);
}

async function compareWithCommit(repo: Repository, options: CompareOptions, taskIds: string[]): Promise<Comparison> {
  const [reviewed, head, base] = await Promise.all([
    repo.commit(options.reviewed),
    repo.commit(options.head ?? 'HEAD'),
    options.base === undefined ? repo.findCommit('refs/remotes/origin/HEAD') : repo.commit(options.base),
  ]);
  const isLive = options.head === undefined;
  if (isLive && base && (await repo.pendingParents()).length > 1) {
    throw new GuardError('A merge is under way, so the merge base is not settled. Commit it or abort it first.');
  }
  const lineage = await trace(new LocalHistory(repo), { reviewed, head, base });
  const boundary = isLive
    ? await withFrozenWorkingTree(repo, (frozen) => compareCommits(frozen, lineage, taskIds))
    : await compareCommits({ tree: new CommitTree(repo, head) }, lineage, taskIds);
  return { reviewed, head: isLive ? WORKING_TREE : head, base: base ?? null, ...boundary, notes: notesOn(lineage) };
}

function notesOn({ base, forkPoints }: Lineage): string[] {
  if (forkPoints.length > 0) return [];
  const cause = base ? 'The head is already in the base' : 'There is no base (origin/HEAD is not set; see --base)';
  return [`${cause}, so the two trees were compared directly.`];
}
