import type { Entry } from '../files/tree.js';
import { kindOfMode, RAW_DIFF } from './changes.js';
import type { Repository } from './repository.js';
import { unreadableOutput } from './runner.js';

/** A file as one commit has it. */
export interface Version {
  commit: string;
  entry: Entry;
}

/** Each version of a `continuation.json` that pushing `tip` would publish, with the oldest commit that has it. */
export async function unpublishedVersions(
  repo: Repository,
  tip: string,
  remote: string,
  remoteTips: readonly string[],
): Promise<Version[]> {
  const { git } = repo;
  const commits = await git.lines(['rev-list', '--reverse', tip, '--not', ...remoteTips, `--remotes=${remote}`, '--']);
  if (commits.length === 0) return [];
  // `-c` shows a merge's files only where they differ from every parent.
  const diff = ['diff-tree', '--stdin', '-r', '-c', '--root', ...RAW_DIFF, '--', ':(icase)*continuation.json'];
  const fields = await git.fields(diff, { input: commits });

  const versions = new Map<string, Version>();
  let commit = '';
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] as string;
    const parents = /^:*/.exec(field)?.[0].length ?? 0;
    if (parents === 0) {
      commit = field;
      continue;
    }
    // A mode for each parent and for the result, then as many IDs.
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
