import { byPath, mostUrgent } from '../base/finding.js';
import type { ProgressOption } from '../base/progress.js';
import type { GitTree } from '../git/trees.js';
import { WorkingTree } from '../git/working-tree.js';
import { enabledRules, type Finding } from '../rules/registry.js';
import { hasObstacle, whyUnreadable } from '../tasks/sidecars.js';
import { applyPathRules, applyRules } from './apply.js';
import { load } from './load.js';
import { validateWhileScanning } from './prevalidate.js';
import type { CheckResult, SidecarDetails, SidecarState } from './result.js';
import { type Selection, type SelectOptions, select } from './select.js';
import { detailsOf, recordStateOf, stateOf } from './state.js';

export interface CheckTreeOptions extends SelectOptions, ProgressOption {
  /** Computes each `continuationDigest` and checks every changed claim, which only the full reports show. */
  isFullReport?: boolean;
  /** Other work has joined the change, as in a merge queue, so no claim about tests can be held against the tree. */
  includesOtherWork?: boolean;
}

/** The core of the action, the hooks, the CLI and the library: select the files, load them, and apply the rules. */
export async function checkTree(tree: GitTree, options: CheckTreeOptions): Promise<CheckResult> {
  const [selection, sidecars] = await selectAndPrevalidate(tree, options);
  const { catalog, changes } = selection;
  const rules = enabledRules(catalog.config);

  const hasOwnChange = options.parents.length > 0 && !options.includesOtherWork;
  const claims = !hasOwnChange ? 'none' : options.isFullReport ? 'all' : 'newly-completed';

  const skipped = [...selection.excluded];
  const details = new Map<string, SidecarDetails>();
  const findings = new FindingsByFile();
  let done = 0;
  for await (const batch of load(selection, claims)) {
    done += batch.length;
    options.onProgress?.('Checking sidecars', done, selection.targets.length);
    for (const loaded of batch) {
      const { sidecar, target } = loaded;
      const { work, isChanged, candidate } = target;
      if (work !== 'status-only') findings.add(await applyRules(rules, loaded, catalog), isChanged);
      if (work === 'copy-rules') {
        // Under a broken policy the file was not searched, which must not pass for a clean result.
        const obstacle = whyUnreadable(catalog, candidate);
        if (obstacle?.code === 'unusable-policy') findings.add([obstacle], isChanged);
        continue;
      }
      if (!sidecar) {
        skipped.push(candidate.entry.path);
        continue;
      }
      findings.add(sidecar.findings, isChanged);
      const state = recordStateOf(sidecar.record, options.isFullReport ? sidecar.bytes : undefined);
      sidecars.push(stateOf(target, sidecar.status, state, loaded.claim));
      if (isChanged && sidecar.record) details.set(candidate.entry.path, detailsOf(loaded));
    }
  }
  for (const { path, isChanged } of selection.paths) findings.add(applyPathRules(rules, path), isChanged);
  // A task that has no sidecar can clash too.
  findings.add(
    [...catalog.clashes.values()].filter(({ path }) => options.scope?.includes(path) ?? true),
    true,
  );

  return {
    sidecars: sidecars.sort(byPath),
    findings: findings.sorted(),
    skipped: skipped.sort(),
    changedPaths: findings.changedPaths,
    details,
    changes,
    catalog,
  };
}

/** Selects the files. In a working tree, some unchanged sidecars are found valid meanwhile, and need no loading. */
async function selectAndPrevalidate(tree: GitTree, options: CheckTreeOptions): Promise<[Selection, SidecarState[]]> {
  const selecting = select(tree, options);
  if (!(tree instanceof WorkingTree) || options.audit || options.onlyChanged) return [await selecting, []];

  const withDigests = options.isFullReport ?? false;
  const [selection, valid] = await Promise.all([selecting, validateWhileScanning(tree, selecting, withDigests)]);
  const done: SidecarState[] = [];
  const targets = selection.targets.filter((target) => {
    const { work, candidate } = target;
    const state = work === 'status-only' ? valid.get(candidate.entry.path) : undefined;
    if (!state || hasObstacle(selection.catalog, candidate)) return true;
    done.push(stateOf(target, 'valid', state));
    return false;
  });
  return [{ ...selection, targets }, done];
}

/** Collects findings. One that is added twice, as a broken policy is by every sidecar of its root, is kept once. */
class FindingsByFile {
  readonly changedPaths = new Set<string>();
  readonly #byPath = new Map<string, Set<Finding>>();

  add(findings: readonly Finding[], isChanged: boolean): void {
    for (const found of findings) {
      this.#byPath.set(found.path, (this.#byPath.get(found.path) ?? new Set<Finding>()).add(found));
      if (isChanged) this.changedPaths.add(found.path);
    }
  }

  sorted(): Finding[] {
    return [...this.#byPath.values()].flatMap((ofFile) => mostUrgent([...ofFile])).sort(byPath);
  }
}
