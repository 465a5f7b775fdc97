import type { Entry } from '../files/tree.js';
import { indexEntries } from './index-entries.js';
import type { Repository } from './repository.js';

/** A path that is unmerged in the index. A side that lacks the file has no entry. */
export interface Conflict {
  path: string;
  base?: Entry;
  ours?: Entry;
  theirs?: Entry;
}

const STAGES: Partial<Record<string, 'base' | 'ours' | 'theirs'>> = { 1: 'base', 2: 'ours', 3: 'theirs' };

export async function conflictsIn(repo: Repository, pathspecs: readonly string[]): Promise<Conflict[]> {
  const conflicts = new Map<string, Conflict>();
  for (const entry of await indexEntries(repo.git, pathspecs)) {
    const { path, version } = entry;
    const stage = STAGES[version.slice(-1)];
    if (stage) conflicts.set(path, { ...conflicts.get(path), path, [stage]: entry });
  }
  return [...conflicts.values()];
}

/** Stages a path as the disk has it, or its removal if the disk has none. */
export async function markResolved({ git }: Repository, path: string): Promise<void> {
  await git.run(['update-index', '--add', '--remove', '-z', '--stdin'], { input: `${path}\0` });
}
