export type StructuralCode = "too-large" | "encoding" | "syntax" | "schema" | "identity" | "unsupported-version" | "misplaced" | "not-regular-file" | "duplicate-task" | "blocked-path" | "unusable-policy";
export type RuleCode = "secret" | "duplicate-key" | "capsule-drift" | "budget-reset" | "run-rewritten" | "local-state";
export type Severity = "error" | "warning";
interface Problem {
	/** Counts from 1. */
	line: number;
	/** Counts UTF-16 code units from 1. */
	column: number;
	/** A JSON pointer; empty for the file as a whole. */
	pointer: string;
	message: string;
}
export interface Finding extends Problem {
	code: StructuralCode | RuleCode;
	severity: Severity;
	/** Relative to the repository root. */
	path: string;
}
/** The tool could not do its job. The message is one line with the cause and the remedy, and no record text. */
export declare class GuardError extends Error {
	readonly name = "GuardError";
}
type Execution = {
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
		 * The reviewContentDigest of the code that was validated.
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
interface PastExecution {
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
		 * The reviewContentDigest of the code that was validated.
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
type Status = "valid" | "invalid" | "unsupported" | "error";
type Run = NonNullable<Execution>;
export interface SidecarState {
	/** Relative to the repository root. */
	path: string;
	/** Null for a file that is in no task folder. */
	taskId: string | null;
	status: Status;
	/** The latest run's state, as declared. */
	executionState: Run["state"] | "unknown";
	/** Of the file's bytes; null unless it is valid. */
	continuationDigest: string | null;
	changed: boolean;
}
export interface CheckReport {
	/** Whether there is no finding of severity `error`. */
	ok: boolean;
	sidecars: SidecarState[];
	findings: Finding[];
	/** Files named `continuation.json` that are excluded, or belong to some other tool. */
	skipped: string[];
}
export interface CheckOptions {
	/** Any folder in the repository. The default is the current one. */
	cwd?: string;
	/** Check the index instead of the working tree. */
	staged?: boolean;
	/** Check this commit instead of the working tree. */
	ref?: string;
	/** Count as changed what differs from the merge base with this commit. */
	since?: string;
	/** Apply the content rules to every sidecar, not only the changed ones. */
	audit?: boolean;
}
/** Validates every sidecar in the working tree, the index or a commit. */
export declare function check(options?: CheckOptions): Promise<CheckReport>;
/** The result of `wep task continuation`, key for key. */
export interface ContinuationResult {
	taskId: string;
	/** Relative to the folder that holds `.wep`. */
	path: string;
	/** `missing` means that the execution is unknown, not that it has not started. */
	status: "valid" | "invalid" | "unsupported" | "missing";
	executionState: SidecarState["executionState"];
	permission: "not-evaluated";
	verification: "not-evaluated";
	continuationDigest: string | null;
	record: Continuation | null;
	reasons: string[];
}
/** Reads one task's sidecar from the nearest `.wep` at or above `cwd`. It needs no Git. */
export declare function readContinuation(taskId: string, options?: {
	cwd?: string;
}): Promise<ContinuationResult>;
export interface Digests {
	/** Of the task's five documents. */
	capsuleDigest: string;
	/** Of everything under the root that Git sees and the policy does not block. */
	contentDigest: string;
	/** The same without the task's own sidecar, if that is valid. */
	reviewContentDigest: string;
}
export interface DigestOptions {
	/** Take the files from this commit instead of the working tree. */
	ref?: string;
	/** The root is the nearest folder at or above this one that holds `.wep`. */
	cwd?: string;
}
/** The values that a sidecar's digest fields should hold, as wep computes them. */
export declare function computeDigests(taskId: string, { ref, cwd }?: DigestOptions): Promise<Digests>;
export interface Checkpoint {
	"schema-version": 1;
	"checkpoint-id": string;
	"task-id": string;
	phase: "planning" | "implementing" | "validating" | "reviewing" | "blocked" | "complete";
	"git-snapshot": string | null;
	anchors: {
		[k: string]: string;
	};
	"created-utc": string;
	"decision-id"?: string | null;
	"next-action-id"?: string | null;
	"acceptance-path"?: string | null;
	"remaining-path"?: string | null;
	"context-id"?: string | null;
	"run-id"?: string | null;
	"framework-pin"?: string | null;
}
export interface CheckpointOptions {
	taskId: string;
	phase: Checkpoint["phase"];
	decisionId?: string;
	nextActionId?: string;
	/** From the project's root, as is `remainingPath`. */
	acceptancePath?: string;
	remainingPath?: string;
	contextId?: string;
	runId?: string;
	/** Any folder in the project. The default is the current one. */
	cwd?: string;
}
/** Records where a task stands, in EmbrAIon's format. An ID can be used once. */
export declare function createCheckpoint(checkpointId: string, options: CheckpointOptions): Promise<Checkpoint>;
type StaleReason = "anchor-missing" | "anchor-changed" | "git-snapshot-unavailable" | "git-snapshot-changed" | "run-id-mismatch" | "run-review-snapshot-stale";
/** Whether a checkpoint still holds. It grants nothing. */
export type Resumption = {
	"checkpoint-id": string;
	status: "missing";
	reasons: [
		"checkpoint-missing"
	];
} | {
	"checkpoint-id": string;
	"task-id": string;
	phase: Checkpoint["phase"];
	"decision-id": string | null;
	"next-action-id": string | null;
	"acceptance-path": string | null;
	"remaining-path": string | null;
	"context-id": string | null;
	"run-id": string | null;
	status: "valid" | "stale" | "missing";
	reasons: StaleReason[];
	"missing-anchors": string[];
	"changed-anchors": string[];
	"evidence-paths": string[];
};
/** Tells whether what a checkpoint recorded is still true. It changes nothing. */
export declare function resumeCheckpoint(checkpointId: string, options?: {
	cwd?: string;
}): Promise<Resumption>;
export interface Handoff {
	parent_session_id: string;
	parent_cl_id: string;
	current_phase: string;
	completed_steps: unknown[];
	pending_steps: unknown[];
	context_summary: string;
	last_tool_calls: unknown[];
	next_action: {
		action: string;
		rationale?: string;
		[k: string]: unknown;
	};
	written_at: string;
	[k: string]: unknown;
}
/** How the head stands to what was reviewed. The names are wep's. */
export type Standing = "CURRENT" | "NEWER_CHANGES" | "DIVERGED";
export type ChangeKind = "NO_CHANGE" | "METADATA_ONLY" | "BASE_UPDATE" | "REWORK";
export type MetadataLabel = "ABSENT" | "CREATED" | "REMOVED" | "UNCHANGED" | "ADVANCED";
export interface TaskChange {
	taskId: string;
	/** Of its sidecar. */
	path: string;
	/** Whether its sidecar can count as execution metadata. */
	reviewed: boolean;
	executionMetadata: MetadataLabel;
}
interface Boundary {
	/** `CURRENT` if the two trees are the same. */
	status: Standing;
	/** `CURRENT` if they differ in execution metadata at most, and nothing is left to review. */
	reviewBoundary: Standing;
	/** Over the reviewed tasks. */
	executionMetadata: MetadataLabel;
	changeKind: ChangeKind;
	/** Sorted, and relative to the repository root. */
	filesToReview: string[];
	/** The reviewed tasks, and any other whose sidecar differs. */
	tasks: TaskChange[];
}
export interface Comparison extends Boundary {
	/** A commit ID or `SNAPSHOT:<id>`. */
	reviewed: string;
	/** A commit ID, or `working-tree`. */
	head: string;
	/** The base branch's tip, if there is one. */
	base: string | null;
	/** What a reader should know about how the result came about. */
	notes: string[];
}
export interface CompareOptions {
	/** The commit that was reviewed, or `SNAPSHOT:<id>`. */
	reviewed: string;
	/** The default is the working tree. */
	head?: string;
	/** The branch that the change is to be merged into. The default is `origin/HEAD`. */
	base?: string;
	/** The tasks whose sidecars count as execution metadata. The default is those that the reviewed change touched. */
	tasks?: readonly string[];
	/** Any folder in the repository. The default is the current one. */
	cwd?: string;
}
/** Tells whether anything that a reviewer must read has changed since a review. It throws where it cannot tell. */
export declare function compareReview(options: CompareOptions): Promise<Comparison>;
export interface Snapshot {
	/** `SNAPSHOT:` and 20 hex digits. */
	snapshotId: string;
	/** The copy's root, for the reviewer to read. */
	path: string;
	contentDigest: string;
	workspaceDigest: string;
	reviewContentDigest: string;
	reviewWorkspaceDigest: string;
}
/** Freezes the working tree for a review of one task. The snapshot appears whole or not at all. */
export declare function createSnapshot(taskId: string, options?: {
	cwd?: string;
	signal?: AbortSignal;
}): Promise<Snapshot>;
/** Deletes all but the newest snapshots, and returns the IDs of those it deleted. */
export declare function pruneSnapshots({ cwd, keep }?: {
	cwd?: string;
	keep?: number;
}): Promise<string[]>;
export interface HandoffContext {
	/** The folder that holds `.claude-tdd-pro`. The default is the current one. */
	cwd?: string;
	/** An ISO time to take as the present. */
	now?: string;
}
export interface Purge {
	purged: string[];
	/** Records whose age cannot be told. They are kept. */
	unreadable: {
		path: string;
		reason: string;
	}[];
}
/** Deletes the records that are more than 24 hours old. */
export declare function purgeHandoffs(context?: HandoffContext): Promise<Purge>;
export type HandoffReading = {
	status: "active";
	record: Handoff;
} | {
	status: "not-active" | "expired";
	reason: string;
};
/** Gives a record only while its parent session is active and it is at most 24 hours old. It changes nothing. */
export declare function readHandoff(sessionId: string, context?: HandoffContext): Promise<HandoffReading>;
export interface HandoffOptions extends HandoffContext {
	sessionId: string;
	parentSessionId: string;
	parentClId: string;
	currentPhase: string;
	/** At most 500 code points. */
	contextSummary: string;
	nextAction: string;
	nextRationale?: string;
	/** A JSON list of `{step_id, completed_at, summary}`. */
	completedStepsFile?: string;
	/** A JSON list of `{step_id, queued_at, prerequisite_ids}`. */
	pendingStepsFile?: string;
	/** A JSON list, of which the last ten items are kept. */
	lastToolCallsFile?: string;
}
/** Writes a record for a successor agent, in claude-tdd-pro's format, in place of any with the same ID. */
export declare function writeHandoff(options: HandoffOptions): Promise<{
	path: string;
	record: Handoff;
}>;

export {};
