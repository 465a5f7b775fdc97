import { GuardError } from '../base/guard-error.js';
import { forkPoint } from '../git/history.js';
import { type Repository, withRepository } from '../git/repository.js';
import { CommitTree, IndexTree } from '../git/trees.js';
import { WorkingTree } from '../git/working-tree.js';
import { inspect, type Parents } from './inspect.js';
import { type CheckReport, reportOf } from './inspection.js';

export interface CheckOptions {
  /** Any folder in the repository. The default is the current one. */
  cwd?: string;
  /** Check the index instead of the working tree. */
  staged?: boolean;
  /** Check this commit instead of the working tree. */
  ref?: string;
  /** Count as changed what differs from the merge base with this commit. */
  since?: string;
  /** Apply the content rules to every sidecar, not only the changed ones. */
  audit?: boolean;
}

/** Validates every sidecar in the working tree, the index or a commit. */
export function check(options: CheckOptions = {}): Promise<CheckReport> {
  return withRepository(options.cwd, (repo) => checkRepository(repo, options, true));
}

export async function checkRepository(repo: Repository, options: CheckOptions, digests: boolean): Promise<CheckReport> {
  const { staged, ref, since, audit } = options;
  if (staged && ref !== undefined) throw new GuardError('The index and a commit cannot both be checked. Choose one.');
  const commit = ref === undefined ? undefined : await repo.commit(ref);
  const tree = commit ? new CommitTree(repo, commit) : new (staged ? IndexTree : WorkingTree)(repo);
  return reportOf(await inspect(tree, { parents: comparisonCommits(repo, commit, since), audit, digests }));
}

async function comparisonCommits(repo: Repository, commit?: string, since?: string): Promise<Parents> {
  if (since === undefined) return commit ? [await repo.findCommit(`${commit}^`)] : repo.pendingParents();
  const [base, head] = await Promise.all([repo.commit(since), commit ?? repo.findCommit('HEAD')]);
  return [head && (await forkPoint(repo, base, head))];
}
