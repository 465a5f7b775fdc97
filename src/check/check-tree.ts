import { byPath, mostUrgent } from '../base/finding.js';
import { digestOf } from '../files/hash.js';
import type { GitTree } from '../git/trees.js';
import { enabledRules, type Finding } from '../rules/registry.js';
import type { Sidecar } from '../tasks/sidecars.js';
import { applyPathRules, applyRules } from './apply.js';
import { type Loaded, load } from './load.js';
import type { CheckResult, SidecarDetails, SidecarState } from './result.js';
import { type SelectOptions, select } from './select.js';

export interface CheckTreeOptions extends SelectOptions {
  /** Computes each `continuationDigest` and checks every changed claim, which only the full reports show. */
  isFullReport?: boolean;
  /** Other work has joined the change, as in a merge queue, so no claim about tests can be held against the tree. */
  includesOtherWork?: boolean;
}

/** The core of the action, the hooks, the CLI and the library: select the files, load them, and apply the rules. */
export async function checkTree(tree: GitTree, options: CheckTreeOptions): Promise<CheckResult> {
  const selection = await select(tree, options);
  const { catalog, changes } = selection;
  const rules = enabledRules(catalog.config);

  const hasOwnChange = options.parents.length > 0 && !options.includesOtherWork;
  const claims = !hasOwnChange ? 'none' : options.isFullReport ? 'all' : 'newly-completed';

  const sidecars: SidecarState[] = [];
  const skipped = [...selection.excluded];
  const details = new Map<string, SidecarDetails>();
  const findings = new FindingsByFile();
  for await (const batch of load(selection, claims)) {
    for (const loaded of batch) {
      const { sidecar, target } = loaded;
      const { work, isChanged, candidate } = target;
      if (work !== 'validate') findings.add(await applyRules(rules, loaded, catalog), isChanged);
      if (work === 'search') continue;
      if (!sidecar) {
        skipped.push(candidate.entry.path);
        continue;
      }
      findings.add(sidecar.findings, isChanged);
      sidecars.push(stateOf(sidecar, loaded, options.isFullReport));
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

function stateOf(
  { candidate, status, record, bytes }: Sidecar,
  { target, claim }: Loaded,
  withDigest = false,
): SidecarState {
  return {
    path: candidate.entry.path,
    taskId: candidate.folder?.taskId ?? null,
    status,
    executionState: record?.latestExecution?.state ?? 'unknown',
    continuationDigest: withDigest && record && bytes ? digestOf(bytes) : null,
    changed: target.isChanged,
    validation: claim.validation,
    ...(claim.cause && { validationCause: claim.cause }),
  };
}

function detailsOf({ sidecar, previous }: Loaded): SidecarDetails {
  const run = sidecar?.record?.latestExecution;
  const linesOf = (list: 'blockers' | 'decisionsPending'): number[] =>
    (run?.[list] ?? []).flatMap(
      (_, index) => sidecar?.source?.atValue(['latestExecution', list, index], '').line ?? [],
    );
  return {
    wasValid: !!previous?.length,
    attempts: run ? { consumed: run.attempts.consumed, limit: run.attempts.limit } : undefined,
    blockerLines: linesOf('blockers'),
    decisionLines: linesOf('decisionsPending'),
  };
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
