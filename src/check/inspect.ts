import { finding } from '../base/finding.js';
import type { Change, Tree } from '../files/tree.js';
import { meanwhile } from '../git/meanwhile.js';
import type { GitTree } from '../git/trees.js';
import { levelOf } from '../rules/levels.js';
import { localState } from '../rules/local-state.js';
import { changeTest, commonChanges, prefixesAround } from '../tasks/impact.js';
import { Inventory } from '../tasks/inventory.js';
import type { Candidate } from '../tasks/layout.js';
import { placeOfSidecar } from '../tasks/paths.js';
import { collisions } from './collisions.js';
import { type Inspection, Tally } from './inspection.js';

export type Parents = readonly (string | undefined)[];

export interface InspectOptions {
  /** The comparison commit, or a merge's parents. With none, everything is changed. */
  parents: Parents | Promise<Parents>;
  /** Apply the content rules to unchanged sidecars too. */
  audit?: boolean | undefined;
  /** Work out each `continuationDigest`, which not every report shows. */
  digests?: boolean;
  /** Leave unchanged sidecars unread, as hooks do. */
  onlyChanged?: boolean;
  /** With `onlyChanged`: other paths that the inventory will be asked about. */
  alsoAbout?: readonly { path: string }[];
  /** The tip of the branch that this tree is to be merged into. */
  baseTip?: Tree | undefined;
}

/** The core of the action, the hooks, the CLI and the library: judges the sidecars of one tree. */
export async function inspect(tree: GitTree, options: InspectOptions): Promise<Inspection> {
  const comparing = Promise.resolve(options.parents).then((parents) =>
    Promise.all((parents.length > 0 ? parents : [undefined]).map((id) => tree.changesFrom(id ?? tree.repo.emptyTree))),
  );
  comparing.then(preloadRules, () => undefined);
  const [perParent, inventory] = await Promise.all([
    comparing,
    options.onlyChanged ? inventoryAround(tree, comparing, options.alsoAbout) : Inventory.of(tree),
  ]);
  const changes = commonChanges(perParent);
  const differs = changeTest(perParent, inventory.layout);
  const isChanged = ({ entry, folder }: Candidate): boolean => differs(entry.path, folder);
  const clashes = options.baseTip ? await collisions(inventory, changes, options.baseTip) : [];

  const hash = options.digests ? await import('../files/hash.js') : undefined;
  const tally = new Tally(inventory, changes, clashes, hash?.digestOf);
  const audited = new Set(inventory.candidates.filter((candidate) => options.audit || isChanged(candidate)));
  const others = options.onlyChanged ? [] : inventory.candidates.filter((candidate) => !audited.has(candidate));
  if (audited.size > 0) {
    tree.expect(inventory.readable(others));
    const { audit } = await import('./audit.js');
    for await (const [reading, findings] of audit(tree, inventory, [...audited], perParent)) {
      tally.add(reading, isChanged(reading.candidate), findings);
    }
  }
  for await (const reading of inventory.read(others)) tally.add(reading, false, []);

  const added = new Set(changes.flatMap(({ path, before }) => (before ? [] : path)));
  const level = levelOf('local-state', inventory.config.rules);
  for (const path of options.audit ? inventory.layout.entries.map((entry) => entry.path) : added) {
    const problem = level && localState(path);
    if (problem && !inventory.config.excludes(path))
      tally.note(finding('local-state', path, problem, level), added.has(path));
  }
  return tally.result();
}

/** Loads what a changed sidecar will need, while Git lists and fetches. */
function preloadRules(perParent: readonly Change[][]): void {
  if (!perParent.some((changes) => changes.some(({ path, after }) => after && placeOfSidecar(path)))) return;
  meanwhile(() => Promise.all([import('./audit.js'), import('../rules/secretlint.js')]));
}

async function inventoryAround(
  tree: GitTree,
  comparing: Promise<Change[][]>,
  alsoAbout: readonly { path: string }[] = [],
): Promise<Inventory> {
  const loading = meanwhile(() => Promise.all([import('./likely-reads.js'), import('./audit.js')]));
  const changes = (await comparing).flat();
  const [{ likelyReads }] = await loading;
  return Inventory.of(tree, {
    prefixes: prefixesAround([...changes, ...alsoAbout]),
    // In a partial clone a wrong guess would be a download, and a commit must work offline.
    onListed: tree.repo.objects.isPartial ? undefined : (entries) => tree.expect(likelyReads(entries, changes)),
  });
}
