import type { StructuralFinding } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { grouped } from '../base/phrases.js';
import type { Content } from '../files/content.js';
import { type Entry, readAll, type Tree } from '../files/tree.js';
import { DOCUMENT_LIMIT } from '../json/load.js';
import { type Config, parseAttemptLimit, parseConfig } from './config.js';
import { type Candidate, Layout } from './layout.js';
import { CONFIG_PATH } from './paths.js';
import { blockedByPolicy, type Policy, parsePolicy } from './policy.js';

const MOST_SIDECARS = 100_000;

/** A tree's task folders and settings. With a sidecar's own bytes, that is all that its status depends on. */
export interface Catalog {
  tree: Tree;
  layout: Layout;
  config: Config;
  /** The candidates that the configuration does not exclude. */
  candidates: Candidate[];
  /** The policies, by root. */
  policies: ReadonlyMap<string, Policy>;
  /** The number of attempts that a new task gets, for each root that sets one. */
  attemptLimits: ReadonlyMap<string, number>;
  /** The task numbers that the base branch has taken, by the path at which each is reported. See `withClashes`. */
  clashes: ReadonlyMap<string, StructuralFinding>;
}

/** Lists a tree and reads its settings. It reads no sidecar. A `config` takes the place of the tree's own. */
export async function loadCatalog(tree: Tree, pathspecs: readonly string[], config?: Config): Promise<Catalog> {
  const layout = new Layout(await tree.list(pathspecs));
  const { policyFiles, wepConfigFiles, configFile } = layout;
  const files = [...policyFiles.values(), ...wepConfigFiles.values(), ...(configFile && !config ? [configFile] : [])];
  const contents = await readAll(tree, files, DOCUMENT_LIMIT);
  const contentOf = (entry: Entry): Content => contents.get(entry) ?? 'not-regular';

  const ownConfig = config ?? (await parseConfig(configFile ? contentOf(configFile) : 'absent'));
  const candidates = layout.candidates.filter(({ entry }) => !ownConfig.excludes(entry.path));
  if (candidates.length > MOST_SIDECARS) {
    throw new GuardError(
      `There are more than ${grouped(MOST_SIDECARS)} sidecars. Delete old tasks, or exclude some in ${CONFIG_PATH}.`,
    );
  }
  const policies = new Map(Array.from(policyFiles, ([root, entry]) => [root, parsePolicy(entry, contentOf(entry))]));
  const attemptLimits = new Map(
    [...wepConfigFiles]
      .filter(([root, { path }]) => !blockedByPolicy(policies, path, root))
      .map(([root, entry]) => [root, parseAttemptLimit(contentOf(entry))]),
  );
  return { tree, layout, config: ownConfig, candidates, policies, attemptLimits, clashes: new Map() };
}
