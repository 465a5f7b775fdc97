import { messageOf } from '../base/guard-error.js';
import { contentDigest, type Manifest } from '../digests/manifest.js';
import { type LazyDigest, type Validation, validationOf } from '../digests/validation.js';
import type { GitTree } from '../git/trees.js';
import type { Run } from '../sidecar/runs.js';
import type { Catalog } from '../tasks/catalog.js';
import type { Documents } from '../tasks/documents.js';
import { sidecarOf, type TaskRef } from '../tasks/paths.js';
import { validationBlockOf } from '../tasks/task-document.js';

/** How a run's claim about its tests stands against the tree that is checked. */
export interface Claim {
  validation: Validation;
  /** Why the claim is `unchecked`, if it was tried and something stood in the way. */
  cause?: string | undefined;
}

export const UNCHECKED: Claim = { validation: 'unchecked' };

const FOREIGN_DIGEST = 'Another tool recorded the digest. Run continuation-guard task verify.';

/** Checks whether recorded test results match one tree. Each digest is computed when the first claim needs it, and then kept. */
export class ClaimChecker {
  #code: Promise<string> | undefined;
  /** Tasks come in the order of their paths, so one root's manifest at a time is enough. */
  #manifest: { root: string; promise: Promise<Manifest> } | undefined;

  constructor(
    private readonly tree: GitTree,
    private readonly catalog: Catalog,
  ) {}

  async check(task: TaskRef, run: Run, documents: Documents, becameCompleted: boolean): Promise<Claim> {
    const block = validationBlockOf(documents);
    let cause = block.kind === 'unreadable' ? block.problem : FOREIGN_DIGEST;
    const orUndefined =
      (compute: () => Promise<string>): LazyDigest =>
      () =>
        compute().catch((error: unknown) => {
          cause = `The digest could not be computed. ${messageOf(error)}`;
          return undefined;
        });
    const validation = await validationOf(run.validationSummary, block, {
      code: orUndefined(() => this.#codeDigest()),
      reviewContent: becameCompleted ? orUndefined(() => this.#reviewContentDigest(task)) : undefined,
    });
    return validation === 'unchecked' ? { validation, cause } : { validation };
  }

  async #codeDigest(): Promise<string> {
    this.#code ??= import('./tree-digests.js').then(({ codeDigestOf }) => codeDigestOf(this.tree));
    return this.#code;
  }

  async #reviewContentDigest(task: TaskRef): Promise<string> {
    const { root } = task;
    const policy = this.catalog.policies.get(root);
    const patterns = policy && !policy.fault ? policy.patterns : [];
    if (this.#manifest?.root !== root) {
      const promise = import('./tree-digests.js').then(({ manifestOf }) => manifestOf(this.tree, root, patterns));
      this.#manifest = { root, promise };
    }
    return contentDigest(await this.#manifest.promise, sidecarOf(task).slice(root.length));
  }
}
