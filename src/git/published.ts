import type { Repository } from './repository.js';

/** Lists the commits that pushing `tip` would publish, oldest first. */
export function unpublishedCommits(
  repo: Repository,
  tip: string,
  remote: string,
  remoteTips: readonly string[],
): Promise<string[]> {
  return repo.git.lines(['rev-list', '--reverse', tip, '--not', ...remoteTips, `--remotes=${remote}`, '--']);
}

/** Returns undefined for a tag of a blob or a tree. An object that is not there at all is an error. */
export async function pushedCommit(repo: Repository, id: string): Promise<string | undefined> {
  const commit = await repo.findCommit(id);
  if (!commit) await repo.git.run(['cat-file', '-t', id]);
  return commit;
}
