import { CONFIG_PATH } from '../config.js';
import type { Entry } from '../files/tree.js';
import type { CommitTree } from '../git/trees.js';
import { DOCUMENTS } from '../sidecar/capsule.js';
import { touchedFolders } from '../sidecar/impact.js';
import { POLICY_PATH, SIDECAR_NAME } from '../sidecar/place.js';

const ALWAYS_READ = [SIDECAR_NAME, POLICY_PATH, CONFIG_PATH];

/**
 * The files that judging a head and comparing it with earlier commits will probably read, so that one
 * request can bring them all. A wrong guess costs time and changes no result.
 */
export async function likelyReads(head: CommitTree, earlier: readonly string[]): Promise<Entry[]> {
  const [entries, ...lists] = await Promise.all([head.list(), ...earlier.map((commit) => head.changesFrom(commit))]);
  const changes = lists.flat();
  const documents = new Set(
    [...touchedFolders(changes).keys()].flatMap((folder) => DOCUMENTS.map((name) => `${folder}/${name}`)),
  );
  return [...entries, ...changes.flatMap(({ before }) => before ?? [])].filter(
    ({ path }) => ALWAYS_READ.some((name) => path.endsWith(name)) || documents.has(path),
  );
}
