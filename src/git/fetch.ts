import type { Git } from './runner.js';

/** These options make a fetch bring commits and trees, or the blobs that are named, and change nothing else. */
export const FETCH_OPTIONS: readonly string[] = [
  '--filter=blob:none',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-recurse-submodules',
  '--no-auto-gc',
  '--no-write-commit-graph',
  '--progress',
];

/** Downloads blobs from a promisor remote in one request. */
export async function fetchBlobs(
  git: Git,
  remote: string,
  ids: readonly string[],
  idleTimeoutMs?: number,
): Promise<void> {
  await git
    .configured([['fetch.negotiationAlgorithm', 'noop']])
    .run(['fetch', ...FETCH_OPTIONS, '--stdin', '--', remote], { input: ids, idleTimeoutMs });
}

/** Keeps the objects that a partial clone lacks, without downloading any. */
export async function missingObjects(git: Git, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const listing = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const present = new Set(await git.lines(listing, { input: ids }));
  return ids.filter((id) => !present.has(id));
}

/** Downloads those of the blobs that a user's partial clone lacks. */
export async function fetchMissingBlobs(git: Git, ids: readonly string[]): Promise<void> {
  const missing = await missingObjects(git, ids);
  if (missing.length === 0) return;
  const [setting = ''] = await git.lines(['config', '--get-regexp', '^remote\\..*\\.promisor$'], { mayFail: true });
  await fetchBlobs(git, /^remote\.(.*)\.promisor/.exec(setting)?.[1] ?? 'origin', missing);
}
