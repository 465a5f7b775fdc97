declare const STRUCTURAL_TITLES: {
	readonly "too-large": "Sidecar too large";
	readonly encoding: "Sidecar is not UTF-8";
	readonly syntax: "Sidecar is not JSON";
	readonly schema: "Sidecar breaks a field rule";
	readonly identity: "Sidecar names another task";
	readonly "unsupported-version": "Unsupported schema version";
	readonly misplaced: "Sidecar in the wrong place";
	readonly "not-regular-file": "Not a regular file";
	readonly "duplicate-task": "Task ID used twice";
	readonly "blocked-path": "Sidecar may not be read";
	readonly "unusable-policy": "Unusable wep policy";
};
export type StructuralCode = keyof typeof STRUCTURAL_TITLES;
export type Severity = "error" | "warning";
interface Position {
	/** Counts from 1. */
	line: number;
	/** Counts UTF-16 code units from 1. */
	column: number;
}
interface Problem extends Position {
	/** A JSON pointer. It is empty for the file as a whole. */
	pointer: string;
	message: string;
}
interface FindingWith<Code extends string> extends Problem {
	code: Code;
	severity: Severity;
	/** Relative to the repository root. */
	path: string;
}
/** The tool could not do its job. The message is one line with the cause and the remedy, and no record text. */
export declare class GuardError extends Error {
	readonly name = "GuardError";
}
/** The request was understood, and is not allowed. Nothing was changed, and the CLI exits with 1. */
export declare class Refusal extends GuardError {
}
type ReportProgress = (step: string, done: number, total: number) => void;
interface ProgressOption {
	/** This is called from time to time during work that can take seconds. */
	onProgress?: ReportProgress | undefined;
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
type Run = NonNullable<Execution>;
/** How a run's claim about its tests stands against some code. */
export type Validation = "unchecked" | "failed" | "not-applicable" | "undeclared" | "not-run" | "stale" | "current";
interface ConfigFile {
	exclude?: string[];
	rules?: {
		secret?: "off" | "warning" | "error";
		"unverified-completion"?: "off" | "warning" | "error";
		"duplicate-key"?: "off" | "warning" | "error";
		"capsule-drift"?: "off" | "warning" | "error";
		"budget-reset"?: "off" | "warning" | "error";
		"run-rewritten"?: "off" | "warning" | "error";
		"local-state"?: "off" | "warning" | "error";
	};
}
/** The build generates the configuration's type from `RULES`, so a new code is known after `npm run bundle`. */
export type RuleCode = keyof NonNullable<ConfigFile["rules"]>;
export type Finding = FindingWith<StructuralCode | RuleCode>;
/** wep's reader gives the first three. `error` stands for a file that it refuses to read. */
export type Status = "valid" | "invalid" | "unsupported" | "error";
export interface SidecarState {
	/** Relative to the repository root. */
	path: string;
	/** It is null for a file that is in no task folder. */
	taskId: string | null;
	status: Status;
	/** The latest run's state, as declared. */
	executionState: Run["state"] | "unknown";
	/** The digest of the file's bytes. It is null unless the sidecar is valid. */
	continuationDigest: string | null;
	changed: boolean;
	/** How the latest run's claim about its tests stands against this tree. It does not prove that they ran. */
	validation: Validation;
	/** Why a changed sidecar's claim is `unchecked`, if something stood in the way. */
	validationCause?: string;
}
/** What `check` gives its users. */
export interface CheckReport {
	/** Whether there is no finding of severity `error`. */
	ok: boolean;
	sidecars: SidecarState[];
	findings: Finding[];
	/** The files named `continuation.json` that are excluded, or belong to some other tool. */
	skipped: string[];
}
export interface CheckOptions extends ProgressOption {
	/** Any folder in the repository. The default is the current one. */
	cwd?: string;
	/** Checks only these tasks, or the sidecars at or under these paths. A path is relative to `cwd`. */
	only?: readonly string[];
	/** Checks the index instead of the working tree. */
	staged?: boolean;
	/** Checks this commit instead of the working tree. */
	ref?: string;
	/** Counts as changed what differs from the merge base with this commit, and reports new task IDs that it already uses. */
	since?: string;
	/** Applies the content rules to every sidecar, not only the changed ones. */
	audit?: boolean;
}
/** Validates every sidecar in the working tree, the index or a commit. */
export declare function check(options?: CheckOptions): Promise<CheckReport>;
export interface Digests {
	/** Of the task's five documents. */
	capsuleDigest: string;
	/** Of everything under the root that Git sees and the policy does not block. */
	contentDigest: string;
	/** The same without the task's own sidecar, if that is valid. */
	reviewContentDigest: string;
	/**
	 * Of the repository's whole tree, without any task's sidecar and documents. `task verify` records this one.
	 * It is null if Git could not stage the working tree.
	 */
	codeDigest: string | null;
	/** This is there only if the task's sidecar is not valid, and so was counted in `reviewContentDigest`. */
	countsBrokenSidecar?: true;
}
export interface DigestOptions extends ProgressOption {
	/** Take the files from this commit instead of the working tree. */
	ref?: string;
	/** The root is the nearest folder at or above this one that holds `.wep`. */
	cwd?: string;
}
/** Computes wep's three digests of a task, and the code digest. */
export declare function computeDigests(taskId: string, { ref, cwd, onProgress }?: DigestOptions): Promise<Digests>;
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
export interface CheckpointOptions extends ProgressOption {
	taskId: string;
	phase: Checkpoint["phase"];
	decisionId?: string;
	nextActionId?: string;
	/** This path and `remainingPath` are relative to the project's root. */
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
/** Says whether a checkpoint is still true. It does not authorise anyone to resume the work. */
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
} & ProgressOption): Promise<Resumption>;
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
export interface TaskOptions {
	/** The root is the nearest folder at or above this one that holds `.wep`, inside the repository. */
	cwd?: string | undefined;
}
/** A task's ID, such as `TASK-007` in any letter case, or only its number. */
export type TaskId = string | number;
export interface ListOptions extends TaskOptions {
	/** Also list the tasks whose latest run has ended. */
	all?: boolean | undefined;
}
export interface TaskRow {
	taskId: string;
	/** The task's folder, relative to the folder that holds `.wep`. */
	path: string;
	/** The status of its sidecar. `error` means that wep would refuse to read the task at all. */
	status: Status | "missing";
	state: Run["state"] | "unknown";
	/** This and `limit` are null unless there is a valid record with a run. */
	consumed: number | "unknown" | null;
	limit: number | null;
	blockers: number;
	decisions: number;
}
/** Lists the tasks of the nearest root by number, with or without a sound sidecar. It needs no Git. */
export declare function listTasks({ all, cwd }?: ListOptions): Promise<{
	tasks: TaskRow[];
}>;
/** Where a task stands. Its lists are record text, in which each string that holds a credential is replaced. */
export interface TaskBrief {
	taskId: string;
	state: TaskRow["state"];
	/** How the run's claim about its tests stands against the working tree. */
	validation: Validation;
	/** Whether the five documents differ from those at the last write. */
	documentsChanged: boolean;
	progress: string[];
	blockers: string[];
	decisionsPending: string[];
}
/** Tells where a task stands or, with no ID, the unfinished tasks that this branch or working tree changed. */
export declare function briefTasks(id?: TaskId, options?: TaskOptions): Promise<{
	tasks: TaskBrief[];
}>;
/** Returns the briefing for the branch that is checked out, or an empty string if no task is open. */
export declare function branchBriefing(options?: TaskOptions): Promise<string>;
export type SetbackName = "blocked" | "abandoned" | "validation-failed" | "new-blocker" | "new-decision";
/** How the head stands to what was reviewed. The names are wep's. */
export type Standing = "CURRENT" | "NEWER_CHANGES" | "DIVERGED";
export type ChangeKind = "NO_CHANGE" | "METADATA_ONLY" | "BASE_UPDATE" | "REWORK";
export type MetadataLabel = "ABSENT" | "CREATED" | "REMOVED" | "UNCHANGED" | "ADVANCED";
export interface TaskChange {
	taskId: string;
	/** The path of the task's sidecar. */
	path: string;
	/** Whether the task is part of the reviewed change, so that its sidecar can count as execution metadata. */
	reviewed: boolean;
	executionMetadata: MetadataLabel;
	/** The bad news that the sidecar has brought since the review. It changes none of the labels. */
	setbacks: SetbackName[];
}
interface Boundary {
	/** `CURRENT` if the two trees are the same. */
	status: Standing;
	/** `CURRENT` if they differ in execution metadata at most, and nothing is left to review. */
	reviewBoundary: Standing;
	/** What became of the reviewed tasks' sidecars, taken together. */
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
interface Monitor extends ProgressOption {
	signal?: AbortSignal;
}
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
/** Copies the working tree for a review of one task. The snapshot appears whole or not at all. */
export declare function createSnapshot(taskId: string, options?: {
	cwd?: string;
} & Monitor): Promise<Snapshot>;
/** Tells whether anything that a reviewer must read has changed since a review. It throws where it cannot tell. */
export declare function compareReview(options: CompareOptions): Promise<Comparison>;
/** Deletes all but the newest snapshots, and returns the IDs of those it deleted. */
export declare function pruneSnapshots({ cwd, keep }?: {
	cwd?: string;
	keep?: number;
}): Promise<string[]>;
/** The result of `wep task continuation`, key for key. */
export interface ContinuationResult {
	taskId: string;
	/** Relative to the folder that holds `.wep`. */
	path: string;
	/** `missing` means that the execution is unknown, not that it has not started. */
	status: "valid" | "invalid" | "unsupported" | "missing";
	executionState: Run["state"] | "unknown";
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
export interface HandoffContext {
	/** The folder that holds `.claude-tdd-pro`. The default is the current one. */
	cwd?: string;
	/** An ISO time to use in place of the current time. */
	now?: string;
}
export interface Purge {
	purged: string[];
	/** The records whose age could not be read. They are kept. */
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
/** Returns a record only while its parent session is active and it is at most 24 hours old. It changes nothing. */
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
/** Writes a record for a successor agent, in claude-tdd-pro's format. It replaces any with the same ID. */
export declare function writeHandoff(options: HandoffOptions): Promise<{
	path: string;
	record: Handoff;
}>;
export interface WriteOptions extends TaskOptions {
	/** This gets each thing that the user should know besides the result, such as that old notes were dropped. */
	onNotice?: ((message: string) => void) | undefined;
}
export interface WriteResult {
	taskId: string;
	/** The sidecar, or the task's folder if it has none. It is relative to the folder that holds `.wep`. */
	path: string;
	runId: string | null;
	state: Run["state"] | "unknown";
	/** The digest of the sidecar's bytes. */
	continuationDigest: string | null;
}
export interface StartOptions extends WriteOptions {
	/** Who does the work. */
	owner?: string | undefined;
	/** The model that does it. */
	model?: string | undefined;
	/** Count another attempt, although the run only continues. */
	retry?: boolean | undefined;
	/** Raise the limit on attempts to this. It also restarts a count that is unknown. */
	limit?: number | undefined;
}
/** A blocker or a pending decision, numbered from 1 as in the briefing. */
export type OpenItem = {
	blocker: number;
	decision?: undefined;
} | {
	decision: number;
	blocker?: undefined;
};
/** Continues the task's unfinished run, or else opens a new one and counts an attempt. */
export declare function startTask(id: TaskId, options?: StartOptions): Promise<WriteResult>;
/** Adds one note, or several, to the run's progress. */
export declare function noteTask(id: TaskId, text: string | readonly string[], options?: WriteOptions): Promise<WriteResult>;
/** Adds a blocker, and makes the run blocked. */
export declare function blockTask(id: TaskId, text: string, options?: WriteOptions): Promise<WriteResult>;
/** Adds a pending decision. */
export declare function askTask(id: TaskId, text: string, options?: WriteOptions): Promise<WriteResult>;
/** Removes a blocker or a pending decision, and notes how it was settled. */
export declare function resolveTask(id: TaskId, { blocker, decision }: OpenItem, text: string, options?: WriteOptions): Promise<WriteResult>;
/** Asks for a handoff. The text is a last note, which should say what to do next. */
export declare function pauseTask(id: TaskId, text?: string, options?: WriteOptions): Promise<WriteResult>;
/** Ends the run without completing it. */
export declare function abandonTask(id: TaskId, reason: string, options?: WriteOptions): Promise<WriteResult>;
export interface CreateOptions extends TaskOptions {
	/** The commands that must pass before the task is finished. */
	checks?: readonly string[] | undefined;
}
/** Makes a task folder with the five documents. If there is no root, it makes one at the top of the repository. */
export declare function createTask(title: string, { checks, cwd }?: CreateOptions): Promise<WriteResult>;
/** Completes the run. It must be active, have nothing open, and have passed its validation on the code as it is. */
export declare function finishTask(id: TaskId, options?: WriteOptions): Promise<WriteResult>;
type Side = "ours" | "theirs";
export interface MergeOptions extends WriteOptions {
	/** The side that wins a real conflict. As in Git, `ours` in a rebase is the branch that is rebased onto. */
	favour?: Side | undefined;
}
export interface MergeResult {
	/** The sidecars that were resolved and staged. Paths are relative to the top of the repository. */
	merged: string[];
	/** The sidecars that are still in conflict, each with the cause and the remedy. */
	conflicts: {
		path: string;
		reason: string;
	}[];
}
/** Resolves the sidecars that are in conflict in the index, in any root, and stages them. */
export declare function mergeTasks(options?: MergeOptions): Promise<MergeResult>;
/** Gives a task the next free number, in its folder's name and its sidecar. `folder` is its name or its path. */
export declare function renumberTask(folder: string, { cwd, onNotice }?: WriteOptions): Promise<WriteResult>;
export interface CommandResult {
	command: string;
	status: "passed" | "failed";
}
export interface VerifyOptions extends WriteOptions {
	/** Where the commands' output goes. By default they share this process's stdout and stderr. */
	output?: "inherit" | "stderr" | "ignore" | undefined;
	/** This is called before each command runs. */
	onCommand?: ((command: string) => void) | undefined;
	/** Aborting it sends SIGTERM to the running command's shell, and nothing is recorded. */
	signal?: AbortSignal | undefined;
}
export interface VerifyResult extends WriteResult {
	validation: "current" | "failed" | "not-applicable" | "undeclared";
	commands: CommandResult[];
}
/** Runs the commands that the task's `task.md` requires, and records how they went on which code. */
export declare function verifyTask(id: TaskId, options?: VerifyOptions): Promise<VerifyResult>;

export {};
