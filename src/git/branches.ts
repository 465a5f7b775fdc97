import { forkPoint } from './history.js';
import type { Repository } from './repository.js';

/** The refs that may be the default branch, from the likeliest. */
const DEFAULT_BRANCHES = [
  'refs/remotes/origin/HEAD',
  'refs/remotes/origin/main',
  'refs/remotes/origin/master',
  'refs/heads/main',
  'refs/heads/master',
];

/**
 * Lists the paths under a folder that the working tree changed, or the branch's commits did. If it cannot be told where
 * the branch left the default one, only uncommitted work counts.
 */
export async function pathsChangedOnBranch(repo: Repository, folder: string): Promise<string[]> {
  const { git, location } = repo;
  const under = ['-z', '--no-renames', '--', `:(literal)${folder}`];
  const committed = async (head: string): Promise<string[]> => {
    const tip = await defaultBranchTip(repo);
    const base = tip && tip !== head && (await forkPoint(repo, tip, head));
    return base ? git.fields(['diff-tree', '-r', '--name-only', base, head, ...under]) : [];
  };
  const [paths, status] = await Promise.all([
    location.head ? committed(location.head) : [],
    git.fields(['status', '--porcelain', '--untracked-files=all', ...under]),
  ]);
  // A line of the status is two letters, a space and the path.
  return [...paths, ...status.map((line) => line.slice(3))];
}

/** Returns the tip of the branch that work is merged into, as far as this clone can tell. */
async function defaultBranchTip(repo: Repository): Promise<string | undefined> {
  const lines = await repo.git.lines(['for-each-ref', '--format=%(refname) %(objectname)', ...DEFAULT_BRANCHES]);
  const tips = new Map(lines.map((line) => line.split(' ') as [string, string]));
  return DEFAULT_BRANCHES.map((name) => tips.get(name)).find(Boolean);
}

/** Lists the names that a folder holds in HEAD, or at the tip of any local or remote-tracking branch. */
export async function namesAtTips({ git, location, emptyTree }: Repository, folder: string): Promise<string[]> {
  const branches = await git.lines(['rev-parse', '--branches', '--remotes']);
  const input = [...new Set([...branches, ...(location.head ? [location.head] : [])])].map((tip) => `${tip}:${folder}`);
  if (input.length === 0) return [];
  const answers = await git.lines(['cat-file', '--batch-check=%(objecttype) %(objectname)'], { input });
  const trees = [...new Set(answers)].filter((line) => line.startsWith('tree ')).map((line) => line.slice(5));
  if (trees.length === 0) return [];

  // Branches share most names, so each tree is listed as its difference from the one before.
  const pairs = trees.map((tree, index) => `${trees[index - 1] ?? emptyTree} ${tree}`);
  const output = await git.text(['diff-tree', '--stdin', '--name-only', '--no-renames', '-z'], { input: pairs });
  // Git repeats each pair on a line of its own, before the names.
  return output.split('\0').map((field) => field.replace(/^(?:[\da-f]+ [\da-f]+\n)+/, ''));
}
