import { summary as jobSummary } from '@actions/core';
import { failureSummary, summary } from '../../report/summary/summary.js';
import type { Assessment } from '../../review/assessment.js';
import type { Decision } from '../decide/decide.js';
import { unknownStatus } from '../decide/status.js';
import { type Api, repositoryUrl } from '../github/api.js';
import { annotate } from './annotations.js';
import { isWorthSaying, LONGEST_COMMENT, updateComment } from './comment.js';
import { dismissApprovals } from './dismissals.js';
import type { Log } from './log.js';
import { setEmptyOutputs, setOutputs } from './outputs.js';
import { markPending, postStatus } from './status.js';
import { tryWrite } from './writes.js';

/** GitHub drops a summary over 1 MiB whole. */
const LONGEST_SUMMARY = 1_000_000;

/** Makes all of a run's writes. It remembers where a status and a comment are due, so that a failure reaches them too. */
export class Publisher {
  readonly #heads = new Set<string>();
  #marking: Promise<void> | undefined;
  #commentedPull: number | undefined;

  constructor(
    private readonly api: Api,
    private readonly log: Log,
    private readonly wantsStatus: boolean,
  ) {}

  /** Marks a head as pending at once, so that an earlier success does not outlive a run that is cancelled or dies. */
  takeOverStatus(head: string | undefined): void {
    if (!this.wantsStatus || !head) return;
    this.#heads.add(head);
    this.#marking = markPending(this.api, head);
  }

  setCommentTarget(pullRequest: number | undefined): void {
    this.#commentedPull = pullRequest;
  }

  /** Returns the IDs of the approvals that could be dismissed. */
  async dismiss(pullRequest: number | undefined, approvals: readonly Assessment[]): Promise<Set<string>> {
    return pullRequest ? dismissApprovals(this.api, this.log, pullRequest, approvals) : new Set();
  }

  async postStatuses(statuses: Decision['statuses']): Promise<void> {
    await this.#marking;
    for (const [head, status] of this.wantsStatus ? statuses : []) {
      this.#heads.add(head);
      await postStatus(this.api, this.log, head, status);
    }
  }

  /** Writes the comment, the summary, the annotations and the outputs. */
  async report(decided: Decision['outcome'], taskIds: readonly string[]): Promise<void> {
    const outcome = { ...decided, repositoryUrl: repositoryUrl() };
    await this.#comment(() => summary(outcome, LONGEST_COMMENT), isWorthSaying(outcome));
    await this.#writeSummary(summary(outcome, LONGEST_SUMMARY));
    annotate(this.log, outcome, taskIds);
    setOutputs(outcome);
  }

  /** What an earlier run said must not stand for this head. */
  async publishFailure(cause: string): Promise<void> {
    await this.postStatuses(new Map(Array.from(this.#heads, (head) => [head, unknownStatus(cause)])));
    await this.#comment(() => failureSummary(cause), false);
    await this.#writeSummary(failureSummary(cause));
  }

  reportDeletedRef(): void {
    this.log.lines(['The ref was deleted, so there is nothing to validate.']);
    setEmptyOutputs();
  }

  async #comment(text: () => string, mayCreate: boolean): Promise<void> {
    if (this.#commentedPull) await updateComment(this.api, this.log, this.#commentedPull, text(), mayCreate);
  }

  async #writeSummary(text: string): Promise<void> {
    await tryWrite(this.log, 'The job summary', '', () => jobSummary.addRaw(text).write());
  }
}
