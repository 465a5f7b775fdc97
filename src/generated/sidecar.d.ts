// Made by scripts/generate.ts.
import type { Validator } from '../json/explain.js';

export const isContinuation: Validator<Continuation>;
/**
 * The present or last run.
 */
export type Execution = {
  /**
   * Differs from every other run ID in the record.
   */
  runId: string;
  /**
   * How far the run got. A run in history has ended.
   */
  state: "planned" | "ready" | "active" | "blocked" | "handoff-requested" | "completed" | "abandoned" | "superseded";
  /**
   * Where the run worked.
   */
  workspace: {
    gitRemote: string;
    commit: string | null;
    content: {
      kind: "unavailable" | "judge-snapshot";
      /**
       * The review snapshot.
       */
      snapshotId?: string;
      /**
       * From `continuation-guard digest`.
       */
      reviewContentDigest?: string;
      /**
       * Whether the snapshot was found intact.
       */
      availability?: "verified" | "unavailable";
    };
  };
  /**
   * Who ran it.
   */
  owner: {
    kind: "orchestrator" | "manual-session";
    id: string;
  };
  /**
   * The model asked for, and the one that answered.
   */
  model: {
    requested: string;
    observed: string;
  };
  /**
   * What is done.
   */
  progress: string[];
  /**
   * What stands in the way.
   */
  blockers: string[];
  /**
   * What someone has yet to decide.
   */
  decisionsPending: string[];
  /**
   * The budget of attempts.
   */
  attempts: {
    /**
     * Runs that share an account share its count.
     */
    budgetAccountId: string;
    /**
     * Attempts used so far. It may be above the limit, and should never go down.
     */
    consumed: number | "unknown";
    /**
     * Attempts allowed.
     */
    limit: number;
    /**
     * Where the count comes from.
     */
    provenance: "portable-summary" | "legacy-local-log" | "unknown";
    /**
     * How the count compares with this machine's log.
     */
    localReconciliation: "not-available" | "reconciled" | "conflict";
  };
  /**
   * What the run says it validated.
   */
  validationSummary: {
    /**
     * The digest of the validation contract.
     */
    contractDigest: string;
    /**
     * The digest of the code that was validated.
     */
    codeReviewContentDigest: string | null;
    /**
     * The commands that must pass. No tool runs them from here.
     */
    required: {
      command: string;
      status: "passed" | "failed" | "not-run";
    }[];
    /**
     * "complete" needs a code digest and only passed commands; "not-applicable-to-runtime" needs a reason and none.
     */
    status: "unknown" | "incomplete" | "complete" | "not-applicable-to-runtime";
    /**
     * Why nothing needs running. Only with "not-applicable-to-runtime".
     */
    reason?: string;
  };
  /**
   * A record grants nothing: resuming always needs fresh authorisation.
   */
  resumption: {
    requiresReauthorization: true;
    reason: string;
  };
} | null;

/**
 * How far the work on a wep task got. It is the agent's declaration, not proof.
 */
export interface Continuation {
  schemaVersion: 1;
  /**
   * The task that this record stands beside.
   */
  task: {
    /**
     * The ID in the folder's name.
     */
    taskId: string;
    /**
     * The task folder, from the folder that holds .wep.
     */
    capsulePath: string;
    /**
     * The digest of the five documents, from `continuation-guard digest`.
     */
    capsuleDigest: string;
    /**
     * The commit that the documents were read at.
     */
    capsuleRevision: {
      gitCommit: string | null;
    };
  };
  latestExecution: Execution;
  /**
   * Earlier runs.
   */
  history: PastExecution[];
}
export interface PastExecution {
  /**
   * Differs from every other run ID in the record.
   */
  runId: string;
  /**
   * How far the run got. A run in history has ended.
   */
  state: "completed" | "abandoned" | "superseded";
  /**
   * Where the run worked.
   */
  workspace: {
    gitRemote: string;
    commit: string | null;
    content: {
      kind: "unavailable" | "judge-snapshot";
      /**
       * The review snapshot.
       */
      snapshotId?: string;
      /**
       * From `continuation-guard digest`.
       */
      reviewContentDigest?: string;
      /**
       * Whether the snapshot was found intact.
       */
      availability?: "verified" | "unavailable";
    };
  };
  /**
   * Who ran it.
   */
  owner: {
    kind: "orchestrator" | "manual-session";
    id: string;
  };
  /**
   * The model asked for, and the one that answered.
   */
  model: {
    requested: string;
    observed: string;
  };
  /**
   * What is done.
   */
  progress: string[];
  /**
   * What stands in the way.
   */
  blockers: string[];
  /**
   * What someone has yet to decide.
   */
  decisionsPending: string[];
  /**
   * The budget of attempts.
   */
  attempts: {
    /**
     * Runs that share an account share its count.
     */
    budgetAccountId: string;
    /**
     * Attempts used so far. It may be above the limit, and should never go down.
     */
    consumed: number | "unknown";
    /**
     * Attempts allowed.
     */
    limit: number;
    /**
     * Where the count comes from.
     */
    provenance: "portable-summary" | "legacy-local-log" | "unknown";
    /**
     * How the count compares with this machine's log.
     */
    localReconciliation: "not-available" | "reconciled" | "conflict";
  };
  /**
   * What the run says it validated.
   */
  validationSummary: {
    /**
     * The digest of the validation contract.
     */
    contractDigest: string;
    /**
     * The digest of the code that was validated.
     */
    codeReviewContentDigest: string | null;
    /**
     * The commands that must pass. No tool runs them from here.
     */
    required: {
      command: string;
      status: "passed" | "failed" | "not-run";
    }[];
    /**
     * "complete" needs a code digest and only passed commands; "not-applicable-to-runtime" needs a reason and none.
     */
    status: "unknown" | "incomplete" | "complete" | "not-applicable-to-runtime";
    /**
     * Why nothing needs running. Only with "not-applicable-to-runtime".
     */
    reason?: string;
  };
  /**
   * A record grants nothing: resuming always needs fresh authorisation.
   */
  resumption: {
    requiresReauthorization: true;
    reason: string;
  };
}
