import { messageOf } from '../../base/guard-error.js';
import type { ScratchClone } from '../../git/scratch-clone.js';
import type { Lineage } from '../../review/lineage.js';
import type { BaselineChoice } from '../facts.js';
import type { Api } from '../github/api.js';
import type { OwnCommits, RemoteHistory } from '../github/history.js';

/** A run's three ways to read the repository. */
export interface Session {
  api: Api;
  history: RemoteHistory;
  clone: ScratchClone;
}

/** The commits that matter to a target. The clone has the head. What could not be found out is left undefined. */
export interface TargetCommits extends BaselineChoice {
  head: string;
  /** The commit that tells changed sidecars from the others. */
  comparisonCommit?: string | undefined;
  /** For a push, the commit of the default branch that the head has taken in. Its work is not the push's own. */
  mergedIn?: string | undefined;
  /** The present tip of a pull request's base. */
  baseTip?: string | undefined;
  ownCommits?: OwnCommits | undefined;
  lineages: Lineage[];
}

/** Keeps the first failure, so that the steps which do not depend on it still run. */
export class FirstFailure {
  constructor(public message?: string) {}

  /** Returns the step's result, or undefined if it fails. */
  async tolerate<T>(step: Promise<T>): Promise<T | undefined> {
    try {
      return await step;
    } catch (error) {
      this.message ??= messageOf(error);
      return undefined;
    }
  }
}
