import { GuardError } from '../base/guard-error.js';
import type { ProgressOption } from '../base/progress.js';
import { forkPoint } from '../git/history.js';
import { type Repository, withRepository } from '../git/repository.js';
import { CommitTree, IndexTree } from '../git/trees.js';
import { WorkingTree } from '../git/working-tree.js';
import { RECORD_PATHSPECS } from '../tasks/paths.js';
import { checkTree } from './check-tree.js';
import { type CheckReport, type CheckResult, reportOf } from './result.js';
import { scopeOf } from './scope.js';

export interface CheckOptions extends ProgressOption {
  /** Any folder in the repository. The default is the current one. */
  cwd?: string;
  /** Checks only these tasks, or the sidecars at or under these paths. A path is relative to `cwd`. */
  only?: readonly string[];
  /** Checks the index instead of the working tree. */
  staged?: boolean;
  /** Checks this commit instead of the working tree. */
  ref?: string;
  /** Counts as changed what differs from the merge base with this commit, and reports new task IDs that it already uses. */
  since?: string;
  /** Applies the content rules to every sidecar, not only the changed ones. */
  audit?: boolean;
}

/** Validates every sidecar in the working tree, the index or a commit. */
export function check(options: CheckOptions = {}): Promise<CheckReport> {
  return withRepository(options.cwd, async (repo) =>
    reportOf(await checkRepository(repo, { ...options, isFullReport: true })),
  );
}

/** Chooses the tree and the comparison commit that the options name, and checks that tree. */
export async function checkRepository(
  repo: Repository,
  { cwd, only = [], staged, ref, since, audit, isFullReport, onProgress }: CheckOptions & { isFullReport: boolean },
): Promise<CheckResult> {
  if (staged && ref !== undefined) throw new GuardError('The index and a commit cannot both be checked. Choose one.');
  const scope = only.length > 0 ? scopeOf(repo, cwd, only) : undefined;
  const resolve = (revision: string | undefined): Promise<string> | undefined =>
    revision === undefined ? undefined : repo.commit(revision);
  const [commit, baseTip] = await Promise.all([resolve(ref), resolve(since)]);

  const uncommitted = (): IndexTree | WorkingTree =>
    staged ? new IndexTree(repo) : new WorkingTree(repo, scope?.pathspecs ?? RECORD_PATHSPECS);
  const tree = commit ? new CommitTree(repo, commit) : uncommitted();
  const parents = await comparisonCommits(repo, commit, baseTip);
  const result = await checkTree(tree, { parents, baseTip, scope, audit, isFullReport, onProgress });

  const { folders, candidates } = result.catalog.layout;
  scope?.requireMatches([...folders.keys(), ...candidates.map(({ entry }) => entry.path)]);
  return result;
}

async function comparisonCommits(repo: Repository, commit?: string, baseTip?: string): Promise<string[]> {
  if (!baseTip && !commit) return repo.pendingParents();
  const head = commit ?? repo.location.head;
  const parent = baseTip ? head && (await forkPoint(repo, baseTip, head)) : await repo.findCommit(`${commit}^`);
  return parent ? [parent] : [];
}
