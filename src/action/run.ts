import { summary as jobSummary } from '@actions/core';
import { messageOf } from '../base/guard-error.js';
import { reportOf } from '../check/result.js';
import { inTemporaryFolder } from '../files/temporary.js';
import { failureSummary, type Outcome, summary } from '../report/summary.js';
import { evaluate } from './evaluate.js';
import { gather } from './gather.js';
import { Api } from './github/api.js';
import { readTarget, repositoryUrl, type Target } from './github/event.js';
import type { Inputs } from './inputs.js';
import { annotate } from './publish/annotations.js';
import { isWorthSaying, LONGEST_COMMENT, updateComment } from './publish/comment.js';
import { dismissStale } from './publish/dismissals.js';
import type { Log } from './publish/log.js';
import { setEmptyOutputs, setOutputs } from './publish/outputs.js';
import { statusOf, statusPoster, unknownStatus } from './publish/status.js';
import { tryWrite } from './publish/writes.js';

/** GitHub drops a summary over 1 MiB whole. */
const LONGEST_SUMMARY = 1_000_000;

export async function run(inputs: Inputs, log: Log): Promise<void> {
  const api = new Api(inputs.token);
  const target = await readTarget(api, inputs.pullRequest);
  if (!target) {
    log.lines(['The ref was deleted, so there is nothing to validate.']);
    return setEmptyOutputs();
  }

  // Once merged, a pull request's own commits are in its base, and nothing is left to decide.
  const isOpen = target.kind === 'merge-group' || (target.kind === 'pull' && !target.isClosed);
  const post = isOpen && inputs.reviewStatus !== 'off' ? statusPoster(api, log, target.head) : undefined;
  const outcome = await outcomeOf(api, target, inputs).catch(async (error: unknown) => {
    // What an earlier run said must not stand for this head.
    const text = failureSummary(messageOf(error));
    await post?.(unknownStatus(messageOf(error)));
    const pull = inputs.comment && (await pullIfLatest(target));
    if (pull) await updateComment(api, log, pull, text, false);
    await writeSummary(log, text);
    throw error;
  });

  const pull = await pullIfLatest(target);
  if (pull && inputs.dismissStale) await dismissStale(api, log, pull, outcome.review);
  await post?.(statusOf(outcome));
  if (pull && inputs.comment)
    await updateComment(api, log, pull, summary(outcome, LONGEST_COMMENT), isWorthSaying(outcome));
  await writeSummary(log, summary(outcome, LONGEST_SUMMARY));
  annotate(log, outcome, inputs.failOn);
  setOutputs(reportOf(outcome.inspection), outcome.review, outcome.head);
}

function writeSummary(log: Log, text: string): Promise<unknown> {
  return tryWrite(log, 'The job summary', '', () => jobSummary.addRaw(text).write());
}

function outcomeOf(api: Api, target: Target, inputs: Inputs): Promise<Outcome> {
  return inTemporaryFolder(async (path) => {
    const gathered = await gather(path, api, target, inputs);
    const verdicts = await evaluate(gathered, inputs);
    return {
      ...verdicts,
      repositoryUrl: repositoryUrl(),
      pullRequest: target.kind === 'pull' ? target.number : undefined,
    };
  });
}

/** A run for an older head must not dismiss, or speak over, what belongs to the newer one. */
async function pullIfLatest(target: Target): Promise<number | undefined> {
  if (target.kind !== 'pull' || target.isClosed) return undefined;
  const present = await target.present.catch(() => undefined);
  return (present?.headRefOid ?? target.head) === target.head ? target.number : undefined;
}
