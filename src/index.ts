export type { Severity, StructuralCode } from './base/finding.js';
export { GuardError } from './base/guard-error.js';
export { Refusal } from './base/refusal.js';
export { type CheckOptions, check } from './check/check.js';
export type { CheckReport, SidecarState } from './check/result.js';
export { computeDigests, type DigestOptions, type Digests } from './digests/task-digests.js';
export type { Validation } from './digests/validation.js';
export { type CheckpointOptions, createCheckpoint } from './embraion/create.js';
export { type Resumption, resumeCheckpoint } from './embraion/resume.js';
export type { Checkpoint } from './generated/checkpoint.js';
export type { Handoff } from './generated/handoff.js';
export type { Continuation } from './generated/sidecar.js';
export { branchBriefing } from './report/briefing.js';
export type { CompareOptions } from './review/compare-local.js';
export type { ChangeKind, Comparison, MetadataLabel, Standing, TaskChange } from './review/labels.js';
export type { SetbackName } from './review/updates.js';
export type { Finding, RuleCode } from './rules/registry.js';
export type { Status } from './sidecar/validate.js';
export { createSnapshot, type Snapshot } from './snapshot/create.js';
export { compareReview } from './snapshot/current.js';
export { pruneSnapshots } from './snapshot/prune.js';
export { type ContinuationResult, readContinuation } from './tasks/show.js';
export { type Purge, purgeHandoffs } from './tdd-pro/purge.js';
export { type HandoffReading, readHandoff } from './tdd-pro/read.js';
export type { HandoffContext } from './tdd-pro/store.js';
export { type HandoffOptions, writeHandoff } from './tdd-pro/write.js';
export { briefTasks, type TaskBrief } from './writer/brief.js';
export {
  abandonTask,
  askTask,
  blockTask,
  noteTask,
  type OpenItem,
  pauseTask,
  resolveTask,
  type StartOptions,
  startTask,
} from './writer/commands.js';
export { type CreateOptions, createTask } from './writer/create.js';
export { finishTask } from './writer/finish.js';
export { type ListOptions, listTasks, type TaskRow } from './writer/list.js';
export type { TaskId, TaskOptions } from './writer/locate.js';
export { type MergeOptions, type MergeResult, mergeTasks } from './writer/merge.js';
export { renumberTask } from './writer/renumber.js';
export type { CommandResult } from './writer/summary.js';
export { type VerifyOptions, type VerifyResult, verifyTask } from './writer/verify.js';
export type { WriteOptions, WriteResult } from './writer/write.js';
