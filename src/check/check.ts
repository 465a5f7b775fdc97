import { GuardError } from '../base/guard-error.js';
import type { ProgressOption } from '../base/progress.js';
import { forkPoint } from '../git/history.js';
import { latestOf } from '../git/published.js';
import { type Repository, withRepository } from '../git/repository.js';
import { CommitTree, type GitTree, IndexTree } from '../git/trees.js';
import { WorkingTree } from '../git/working-tree.js';
import { RECORD_PATHSPECS, taskOfSidecar } from '../tasks/paths.js';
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
  const scope = only.length > 0 ? await scopeOf(repo, cwd, only) : undefined;
  const resolve = (revision: string | undefined): Promise<string> | undefined =>
    revision === undefined ? undefined : repo.commit(revision);
  const [commit, baseTip] = await Promise.all([resolve(ref), resolve(since)]);

  const parents = await comparisonCommits(repo, commit, baseTip);
  const checkIn = (tree: GitTree): Promise<CheckResult> =>
    checkTree(tree, { parents, baseTip, scope, audit, isFullReport, onProgress });
  const stored = commit ? new CommitTree(repo, commit) : staged && new IndexTree(repo);
  let result = await checkIn(stored || new WorkingTree(repo, scope?.pathspecs ?? RECORD_PATHSPECS));
  // A sidecar that looks new may have come from a folder that a narrow scan of the disk did not see.
  if (!stored && scope && result.changes.some(({ path, before }) => !before && taskOfSidecar(path))) {
    result = await checkIn(new WorkingTree(repo, RECORD_PATHSPECS));
  }

  const { folders, candidates } = result.catalog.layout;
  scope?.requireMatches([...folders.keys(), ...candidates.map(({ entry }) => entry.path)]);
  return result;
}

async function comparisonCommits(repo: Repository, commit?: string, baseTip?: string): Promise<readonly string[]> {
  if (!baseTip) {
    if (!commit) return repo.pendingParents();
    const parent = await repo.findCommit(`${commit}^`);
    return parent ? [parent] : [];
  }
  // During a merge, the other side may bring in more of the base.
  const heads = commit ? [commit] : await repo.pendingParents();
  const forkPoints = await Promise.all(heads.map((head) => forkPoint(repo, baseTip, head)));
  return latestOf(
    repo,
    forkPoints.filter((id) => id !== undefined),
  );
}
