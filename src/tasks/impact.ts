import type { Change } from '../files/tree.js';
import type { Layout } from './layout.js';
import { type Place, POLICY_PATH, placesOf, rootOf, taskKey } from './paths.js';

/** The changes that every list has: what a merge does of its own. */
export function commonChanges([first = [], ...others]: readonly Change[][]): Change[] {
  const paths = others.map((changes) => new Set(changes.map(({ path }) => path)));
  return first.filter(({ path }) => paths.every((other) => other.has(path)));
}

/** The task folders that these paths touch, by path. */
export function touchedFolders(changes: readonly { path: string }[]): Map<string, Place> {
  const folders = new Map<string, Place>();
  for (const { path } of changes) for (const place of placesOf(path)) folders.set(place.path, place);
  return folders;
}

/** The task folders that the changes, which led to `layout`, created or deleted. */
export function foldersAddedOrRemoved(changes: readonly Change[], layout: Layout): Place[] {
  const added = new Set(changes.filter(({ before }) => !before).map(({ path }) => path));
  const hadFiles = touchedFolders(changes.filter(({ before }) => before));
  return [...touchedFolders(changes).values()].filter(({ path }) => {
    const now = layout.folders.get(path);
    return !now || (!hadFiles.has(path) && now.entries.every((entry) => added.has(entry.path)));
  });
}

/**
 * Tells whether a sidecar is changed: it, anything else in its folder, its root's policy, or the set of
 * folders that claim its ID differs from every parent.
 */
export function changeTest(
  perParent: readonly Change[][],
  layout: Layout,
): (path: string, folder: Place | undefined) => boolean {
  const changes = commonChanges(perParent);
  const paths = new Set(changes.map(({ path }) => path));
  const folders = touchedFolders(changes);
  const policyRoots = new Set(changes.map(({ path }) => rootOf(path, POLICY_PATH)));
  const reclaimed = perParent.map((list) => new Set(foldersAddedOrRemoved(list, layout).map(taskKey)));
  return (path, folder) =>
    paths.has(path) ||
    (folder !== undefined &&
      (folders.has(folder.path) ||
        policyRoots.has(folder.root) ||
        reclaimed.every((keys) => keys.has(taskKey(folder)))));
}

/** Path prefixes that cover all that is needed to judge the sidecars which these paths bear on; undefined for all. */
export function prefixesAround(changes: readonly { path: string }[]): string[] | undefined {
  const prefixes = new Set<string>();
  for (const { path } of changes) {
    const places = placesOf(path);
    for (const place of places) prefixes.add(taskKey(place)).add(place.root + POLICY_PATH);
    if (places.length === 0 && /continuation\.json$|\.wep(?:$|\/tasks|\/policy\.json)/i.test(path)) return undefined;
  }
  return [...prefixes];
}
