import type { Change, Entry } from '../files/tree.js';
import { CONFIG_PATH } from '../tasks/config.js';
import { DOCUMENTS } from '../tasks/documents.js';
import { touchedFolders } from '../tasks/impact.js';
import { POLICY_PATH, SIDECAR_NAME } from '../tasks/paths.js';

const ALWAYS_READ = [SIDECAR_NAME, POLICY_PATH, CONFIG_PATH];

/**
 * The files that judging these entries, and the changes that led to them, will probably read, so that one
 * command can fetch and measure them all. A wrong guess costs time and changes no result.
 */
export function likelyReads(entries: readonly Entry[], changes: readonly Change[]): Entry[] {
  const documents = new Set(
    [...touchedFolders(changes).keys()].flatMap((folder) => DOCUMENTS.map((name) => `${folder}/${name}`)),
  );
  return [...entries, ...changes.flatMap(({ before }) => before ?? [])].filter(
    ({ path }) => ALWAYS_READ.some((name) => path.endsWith(name)) || documents.has(path),
  );
}
