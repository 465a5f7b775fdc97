import { GuardError } from '../base/guard-error.js';
import type { Repository } from './repository.js';

// Each function here starts one Git process, however many refs and commits a push has.

/** Maps each ID to its commit, following tags. A tag of a blob or a tree has none. */
export async function peelToCommits(repo: Repository, ids: readonly string[]): Promise<Map<string, string>> {
  const input = ids.map((id) => `${id}^{}`);
  const answers = await repo.git.lines(['cat-file', '--batch-check=%(objectname) %(objecttype)'], { input });
  const commitOf = new Map<string, string>();
  for (const [index, id] of ids.entries()) {
    const [name = '', type = 'missing'] = answers[index]?.split(' ') ?? [];
    if (type === 'missing') throw new GuardError(`The pushed object ${id} is not in this repository. Run git fsck.`);
    if (type === 'commit') commitOf.set(id, name);
  }
  return commitOf;
}

/**
 * Maps each commit that the tips would publish for the first time to its parents, with parents before children.
 * A commit is published if a remote-tracking branch has it, or one of `remoteTips`, which this clone may lack.
 */
export async function unpublishedCommits(
  repo: Repository,
  tips: readonly string[],
  remoteTips: readonly string[],
): Promise<Map<string, string[]>> {
  const order = ['--parents', '--topo-order', '--reverse'];
  const lines = await repo.git.lines(
    ['rev-list', ...order, '--ignore-missing', '--stdin', '--not', '--remotes', '--'],
    {
      input: [...tips, ...remoteTips.map((id) => `^${id}`)],
    },
  );
  return new Map(lines.map((line) => line.split(' ')).map(([commit = '', ...parents]) => [commit, parents]));
}

/** Returns those of the commits in which a matching path differs from any parent, in the same order. */
export async function commitsTouching(
  repo: Repository,
  commits: readonly string[],
  pathspecs: readonly string[],
): Promise<Set<string>> {
  if (commits.length === 0) return new Set();
  const command = ['diff-tree', '--stdin', '-r', '-m', '--root', '--no-patch', '--ignore-submodules=none'];
  return new Set(await repo.git.lines([...command, '--', ...pathspecs], { input: commits }));
}

/** Leaves out each commit that is an ancestor of another. */
export async function latestOf(repo: Repository, commits: readonly string[]): Promise<readonly string[]> {
  return commits.length < 2 ? commits : repo.git.lines(['merge-base', '--independent', ...commits]);
}
