import type { Entry } from '../files/tree.js';
import { kindOfMode, RAW_DIFF } from './changes.js';
import { unreadableOutput } from './errors.js';
import type { Repository } from './repository.js';

/** A file as one commit has it. */
export interface Version {
  commit: string;
  entry: Entry;
}

/**
 * Lists each version of the matching files that these commits bring in, with the first commit that has it.
 * A commit is given by its ID. In a shallow clone its parents' IDs must follow, each after a space.
 */
export async function versionsIn(
  repo: Repository,
  commits: readonly string[],
  pathspecs: readonly string[],
): Promise<Version[]> {
  if (commits.length === 0) return [];
  // `-c` shows a merge's files only where they differ from every parent.
  const command = ['diff-tree', '--stdin', '-r', '-c', '--root', ...RAW_DIFF, '--', ...pathspecs];
  const fields = await repo.git.fields(command, { input: commits });

  const versions = new Map<string, Version>();
  let commit = '';
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] as string;
    const parents = /^:*/.exec(field)?.[0].length ?? 0;
    if (parents === 0) {
      commit = field;
      continue;
    }
    // The line has a mode for each parent and for the result, and then as many IDs.
    const columns = field.slice(parents).split(' ');
    const id = columns[2 * parents + 1];
    const path = fields[++index];
    if (!id || !path) throw unreadableOutput();
    const key = `${id} ${path}`;
    if (kindOfMode(columns[parents]) === 'file' && !versions.has(key)) {
      versions.set(key, { commit, entry: { path, kind: 'file', id } });
    }
  }
  return [...versions.values()];
}
