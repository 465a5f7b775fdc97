import { GuardError } from '../base/guard-error.js';
import { series } from '../base/phrases.js';
import { LocalHistory } from '../git/history.js';
import type { Repository } from '../git/repository.js';
import { type StagedCopy, withStagedCopy } from '../git/staged-copy.js';
import { CommitTree } from '../git/trees.js';
import { type Catalog, loadCatalog } from '../tasks/catalog.js';
import { withClashes } from '../tasks/clashes.js';
import { RECORD_PATHSPECS, requireTaskId, taskOfSidecar } from '../tasks/paths.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { compareCommits } from './commits.js';
import { type Comparison, unmatchedTasks, WORKING_TREE } from './labels.js';
import { type Lineage, traceLineage } from './lineage.js';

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

/** Compares a commit, or the working tree, with a reviewed commit of the same clone. */
export async function compareWithCommit(repo: Repository, options: CompareOptions): Promise<Comparison> {
  const taskIds = (options.tasks ?? []).map(requireTaskId);
  const [reviewed, head, base] = await Promise.all([
    repo.commit(options.reviewed),
    repo.commit(options.head ?? 'HEAD'),
    options.base === undefined ? repo.findCommit('refs/remotes/origin/HEAD') : repo.commit(options.base),
  ]);
  const isWorkingTree = options.head === undefined;
  if (isWorkingTree && base && (await repo.pendingParents()).length > 1) {
    throw new GuardError('A merge is under way, so the merge base is not settled. Commit it or abort it first.');
  }

  const compare = async ({ tree, unstaged }: Pick<StagedCopy, 'tree' | 'unstaged'>): Promise<Comparison> => {
    const history = new LocalHistory(repo);
    const edits = isWorkingTree && base ? await tree.changesFrom(head) : [];
    // After a review of the base itself, an edited sidecar does not make the working tree a branch of its own.
    const areOnlySidecars = edits.every(({ path }) => taskOfSidecar(path));
    const hasUncommittedWork =
      !!base && edits.length > 0 && !(areOnlySidecars && (await history.isAncestor(reviewed, base)));
    const lineage = await traceLineage(history, { reviewed, head, base, hasUncommittedWork });
    const { boundary } = await compareCommits(
      { tree, unstaged, catalog: await catalogOf(tree, lineage) },
      lineage,
      taskIds,
    );
    const notes = notesOn(lineage, unmatchedTasks(boundary, taskIds));
    return { reviewed, head: isWorkingTree ? WORKING_TREE : head, base: base ?? null, ...boundary, notes };
  };
  if (!isWorkingTree) return compare({ tree: new CommitTree(repo, head), unstaged: [] });
  const policies = policiesOnDisk(repo.location.top);
  return withStagedCopy(repo, (path) => !blockedByPolicy(policies, path), compare);
}

/** A task whose number the base has taken is not valid here, as it is not in the action. */
async function catalogOf(tree: CommitTree, { base, forkPoints, baseMove }: Lineage): Promise<Catalog> {
  const mergeBase = baseMove?.to ?? forkPoints[0];
  const loading = loadCatalog(tree, RECORD_PATHSPECS);
  if (!base || !mergeBase || mergeBase === base) return loading;
  const [catalog, changes] = await Promise.all([loading, tree.changesFrom(mergeBase)]);
  return withClashes(catalog, changes, new CommitTree(tree.repo, base));
}

function notesOn({ base, forkPoints, baseMove }: Lineage, unmatched: readonly string[]): string[] {
  const whyNoBase = base ? 'The head is already in the base' : 'There is no base (origin/HEAD is not set; see --base)';
  return [
    forkPoints.length === 0 && `${whyNoBase}, so the two trees were compared directly.`,
    baseMove?.isForward && 'The head is on a newer commit of the base.',
    baseMove?.isForward === false &&
      "The head is on an older commit of the base, or the base was rewritten, so both sides were merged into the base's tip and compared there.",
    unmatched.length > 0 && `No task has the ID ${series(unmatched, 'or')}. Check the ID, zeros included.`,
  ].filter((note) => typeof note === 'string');
}
