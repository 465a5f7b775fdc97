import type { Repository } from './repository.js';

/**
 * Returns the commits at which this branch's unshared work starts. A commit is shared if a remote-tracking branch has
 * it or, in a repository without any, `main` or `master`. If nothing or everything is unshared, it returns HEAD.
 */
export async function unsharedWorkStarts({ git, location: { head } }: Repository): Promise<string[]> {
  if (!head) return [];
  const hasRemotes = (await git.lines(['for-each-ref', '--count=1', 'refs/remotes'])).length > 0;
  const shared = hasRemotes ? ['--remotes'] : ['refs/heads/main', 'refs/heads/master'];
  const lines = await git.lines(['rev-list', '--boundary', '--ignore-missing', head, '--not', ...shared, '--']);
  const starts = lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
  return starts.length > 0 ? starts : [head];
}
