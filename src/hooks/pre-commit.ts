import { checkTree } from '../check/check-tree.js';
import type { CheckResult } from '../check/result.js';
import type { Change } from '../files/tree.js';
import type { Repository } from '../git/repository.js';
import { IndexTree } from '../git/trees.js';
import { isExecutionMetadata } from '../review/execution-metadata.js';
import type { Finding } from '../rules/registry.js';
import { foldersAddedOrRemoved } from '../tasks/changes.js';

export interface CommitCheck {
  findings: Finding[];
  /** The number of staged sidecars if the commit holds nothing but execution metadata, and otherwise 0. */
  metadataCount: number;
}

/** Checks the sidecars that the commit being made would change. */
export async function checkCommit(repo: Repository): Promise<CommitCheck> {
  const parents = await repo.pendingParents();
  const result = await checkTree(new IndexTree(repo), { parents, onlyChanged: true });
  // A merge also brings in the other side's work, which is not among its own changes.
  const isOnlyMetadata = parents.length === 1 && changesOnlyMetadata(result);
  return { findings: result.findings, metadataCount: isOnlyMetadata ? result.changes.length : 0 };
}

function changesOnlyMetadata({ changes, details, catalog }: CheckResult): boolean {
  const folderExistsOnBothSides = foldersAddedOrRemoved(changes, catalog.layout).length === 0;
  return changes.every((change: Change) => {
    const valid = details.get(change.path);
    return valid && isExecutionMetadata(change, { wasValid: valid.wasValid, isValid: true, folderExistsOnBothSides });
  });
}
