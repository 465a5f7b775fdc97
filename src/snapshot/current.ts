import { GuardError } from '../base/guard-error.js';
import { type Repository, withRepository } from '../git/repository.js';
import { type CompareOptions, compareWithCommit } from '../review/compare-local.js';
import type { Comparison } from '../review/labels.js';
import type { Monitor } from './batches.js';

/** Tells whether anything that a reviewer must read has changed since a review. It throws where it cannot tell. */
export function compareReview(options: CompareOptions): Promise<Comparison> {
  return withRepository(options.cwd, (repo) => compareInRepository(repo, options));
}

/** Compares with a snapshot or with a commit, whichever was reviewed. */
export async function compareInRepository(
  repo: Repository,
  options: CompareOptions,
  monitor: Monitor = {},
): Promise<Comparison> {
  const { reviewed, head, base, tasks = [] } = options;
  if (!reviewed.startsWith('SNAPSHOT:')) return compareWithCommit(repo, options);
  if (head !== undefined || base !== undefined || tasks.length > 0) {
    throw new GuardError(
      'A snapshot is compared with the working tree, for its own task. Leave out the head, base and tasks.',
    );
  }
  return (await import('./compare.js')).compareWithSnapshot(repo, reviewed, monitor);
}
