import { type Change, type Entry, readAll } from '../files/tree.js';
import { CommitTree, type GitTree } from '../git/trees.js';
import type { Version } from '../git/versions.js';
import { DOCUMENT_LIMIT } from '../json/load.js';
import { type Catalog, loadCatalog } from '../tasks/catalog.js';
import { affectedBy, commonChanges, foldersAddedOrRemoved } from '../tasks/changes.js';
import { withClashes } from '../tasks/clashes.js';
import { type Config, DEFAULT_CONFIG, ignoreBrokenConfig, parseConfig } from '../tasks/config.js';
import { type Candidate, outOfPlace } from '../tasks/layout.js';
import {
  CONFIG_PATH,
  folderName,
  hasSidecarName,
  isSidecarCopy,
  pathspecsAround,
  RECORD_PATHSPECS,
  slugOf,
  type TaskRef,
  taskKey,
  taskOfSidecar,
  tasksAround,
} from '../tasks/paths.js';
import type { Scope } from './scope.js';

export interface SelectOptions {
  /** The comparison commit, or the parents of a merge. With none, every sidecar is changed. */
  parents: readonly string[];
  /** Applies the content rules to unchanged sidecars too. */
  audit?: boolean | undefined;
  /** Leaves unchanged sidecars unread, as the hooks do. */
  onlyChanged?: boolean;
  /** Limits the check to some tasks or paths. */
  scope?: Scope | undefined;
  /** The tip of the branch that the tree is to be merged into. A task number that it has taken is a finding. */
  baseTip?: string | undefined;
  /** The versions that the branch's commits hold, which are published along with the tree. */
  earlierVersions?: readonly Version[] | undefined;
}

/** A file to read, and how much to do with it. */
export interface FileToCheck {
  candidate: Candidate;
  /** `copy-rules` is for a copy or an earlier version, which gets no status and only the rules that check copies. */
  work: 'status-only' | 'all-rules' | 'copy-rules';
  isChanged: boolean;
  /** The versions that the change replaces. It is undefined if the change does not touch the file itself. */
  previous?: Entry[] | undefined;
  /** The commit that has the file, if that is not the tree being checked. */
  commit?: string;
}

export interface Selection {
  tree: GitTree;
  catalog: Catalog;
  /** The paths that differ from every parent. */
  changes: Change[];
  targets: FileToCheck[];
  /** The paths for the rules that need no content. */
  paths: { path: string; isChanged: boolean }[];
  /** The paths of the candidates that the configuration excludes. */
  excluded: string[];
}

/** The first stage of a check. It decides, from paths and settings alone, which files to read and what for. */
export async function select(tree: GitTree, options: SelectOptions): Promise<Selection> {
  const { audit, onlyChanged, scope, earlierVersions = [] } = options;
  const { catalog, perParent, changes } = await survey(tree, options);
  const { layout, config } = catalog;
  const isInScope = (path: string): boolean => scope?.includes(path) ?? true;
  const isWanted = (path: string): boolean => isInScope(path) && !config.excludes(path);

  const isAffected = affectedBy(perParent, layout);
  const earlierConfigs = await configsBefore(tree, perParent);
  const wasExcluded = (path: string): boolean => earlierConfigs?.every((earlier) => earlier.excludes(path)) ?? false;
  const previousOf = previousVersions(perParent, changes);
  const sidecars = catalog.candidates.flatMap((candidate): FileToCheck | [] => {
    const { entry, folder } = candidate;
    const isChanged = isAffected(entry.path, folder) || wasExcluded(entry.path);
    if (!isInScope(entry.path) || (onlyChanged && !isChanged)) return [];
    return {
      candidate,
      work: isChanged || audit ? 'all-rules' : 'status-only',
      isChanged,
      previous: previousOf(candidate),
    };
  });

  const changed = new Map(changes.map((change) => [change.path, change]));
  const files = (audit ? layout.entries : changes.flatMap(({ after }) => after ?? [])).filter(({ path }) =>
    isWanted(path),
  );
  const addedBySlug = new Map(
    foldersAddedOrRemoved(earlierVersions.length > 0 ? changes : [], layout)
      .flatMap(({ path }) => layout.folders.get(path) ?? [])
      .map((folder) => [slugOf(folder), folder]),
  );
  const search = (entry: Entry, commit?: string): FileToCheck => {
    const task = tasksAround(entry.path).at(-1);
    // An earlier version may be from before its task was renumbered.
    const folder = task && (layout.folders.get(task.path) ?? addedBySlug.get(slugOf(task)));
    return {
      candidate: outOfPlace(entry, folder),
      work: 'copy-rules',
      isChanged: !!commit || changed.has(entry.path),
      commit,
    };
  };
  const copies = files.filter(({ path }) => isSidecarCopy(path)).map((entry) => search(entry));
  const versions = notAudited(earlierVersions, [...sidecars, ...copies])
    .filter(({ entry: { path } }) => (hasSidecarName(path) || isSidecarCopy(path)) && isWanted(path))
    .map(({ entry, commit }) => search(entry, commit));

  const isAdded = (path: string): boolean => changed.has(path) && !changed.get(path)?.before;
  return {
    tree,
    catalog,
    changes,
    targets: [...sidecars, ...copies, ...versions],
    paths: files.filter(({ path }) => audit || isAdded(path)).map(({ path }) => ({ path, isChanged: isAdded(path) })),
    excluded: layout.candidates
      .map(({ entry }) => entry.path)
      .filter((path) => config.excludes(path) && isInScope(path)),
  };
}

/** Finds what changed, and lists as much of the tree as the check needs. */
async function survey(
  tree: GitTree,
  { parents, onlyChanged, scope, baseTip, earlierVersions = [] }: SelectOptions,
): Promise<{ catalog: Catalog; perParent: Change[][]; changes: Change[] }> {
  const comparing = Promise.all(
    (parents.length > 0 ? parents : [tree.repo.emptyTree]).map((id) => tree.changesFrom(id)),
  );
  const pathspecs = onlyChanged
    ? pathspecsAround([...(await comparing).flat(), ...earlierVersions.map(({ entry }) => entry)])
    : (scope?.pathspecs ?? RECORD_PATHSPECS);
  const [perParent, catalog] = await Promise.all([comparing, loadCatalog(tree, pathspecs)]);
  const changes = commonChanges(perParent);
  if (!baseTip) return { catalog, perParent, changes };
  return { catalog: await withClashes(catalog, changes, new CommitTree(tree.repo, baseTip)), perParent, changes };
}

/** Returns the configuration of each parent, or undefined unless it differs from all of them. */
async function configsBefore(tree: GitTree, perParent: readonly Change[][]): Promise<Config[] | undefined> {
  const files = perParent.flatMap((changes) => changes.find(({ path }) => path === CONFIG_PATH)?.before ?? []);
  if (files.length < perParent.length) return undefined;
  const contents = await readAll(new CommitTree(tree.repo, tree.repo.emptyTree), files, DOCUMENT_LIMIT);
  const configs = files.map((entry) => parseConfig(contents.get(entry) ?? 'absent').catch(ignoreBrokenConfig));
  return (await Promise.all(configs)).map((config) => config ?? DEFAULT_CONFIG);
}

/** Returns a function that finds the versions which a sidecar replaces, also under another slug, number or root. */
function previousVersions(
  perParent: readonly Change[][],
  changes: readonly Change[],
): (candidate: Candidate) => Entry[] | undefined {
  const touched = new Set(changes.map(({ path }) => path));
  const replacedInParents = perParent.map((list) => {
    const replaced = new Map<string, Entry>();
    for (const { path, before, after } of list) {
      const task = before?.kind === 'file' && taskOfSidecar(path);
      if (task) for (const key of after ? [path] : lastingNames(task)) replaced.set(key, before);
    }
    return replaced;
  });
  return ({ role, entry, folder }) => {
    if (role !== 'sidecar' || !touched.has(entry.path)) return undefined;
    const keys = [entry.path, ...lastingNames(folder)];
    return replacedInParents.flatMap((replaced) => keys.map((key) => replaced.get(key)).find(Boolean) ?? []);
  };
}

/** What stays the same of a task when it gets another slug, another root or another number, in that order. */
function lastingNames(task: TaskRef): string[] {
  return [taskKey(task), folderName(task), slugOf(task)];
}

function notAudited(versions: readonly Version[], targets: readonly FileToCheck[]): readonly Version[] {
  if (versions.length === 0) return versions;
  const keyOf = ({ id, path }: Entry): string => `${id} ${path}`;
  const audited = new Set(
    targets.filter(({ work }) => work !== 'status-only').map(({ candidate }) => keyOf(candidate.entry)),
  );
  return versions.filter(({ entry }) => !audited.has(keyOf(entry)));
}
