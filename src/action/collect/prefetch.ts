import type { CommitTree } from '../../git/trees.js';
import type { Version } from '../../git/versions.js';
import { touchedFolders } from '../../tasks/changes.js';
import { DOCUMENTS, hasSidecarName, isSettingsFile, RECORD_PATHSPECS } from '../../tasks/paths.js';

/**
 * Downloads, in one request, the files that checking the head and comparing it with the earlier commits will read.
 * Each stage would otherwise make a request of its own. A wrong guess costs time and changes no result.
 */
export async function prefetchRecords(
  head: CommitTree,
  earlierCommits: readonly string[],
  versions: readonly Version[],
): Promise<void> {
  const [entries, ...diffs] = await Promise.all([
    head.list(RECORD_PATHSPECS),
    ...earlierCommits.map((id) => head.changesFrom(id)),
  ]);
  const changes = diffs.flat();
  const documents = new Set(
    [...touchedFolders(changes).keys()].flatMap((folder) => DOCUMENTS.map((name) => `${folder}/${name}`)),
  );
  const files = [...entries, ...changes.flatMap(({ before }) => before ?? []), ...versions.map(({ entry }) => entry)];
  await head.repo.prefetch(
    files.filter(({ path }) => hasSidecarName(path) || documents.has(path) || isSettingsFile(path)),
  );
}
