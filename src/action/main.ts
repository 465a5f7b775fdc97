import { messageOf } from '../base/guard-error.js';
import { collect, lateArrivals } from './collect/collect.js';
import { approvalsToDismiss, decide, hasSuccess, holdFor, openPullOf, takesStatus } from './decide/decide.js';
import { Api } from './github/api.js';
import { type OpenClone, withClone } from './github/clone.js';
import { commitsInEvent, eventHead, isStillAtHead, readTarget } from './github/target.js';
import { readInputs, readStatusInputs, readToken } from './inputs.js';
import { Log } from './publish/log.js';
import { setEmptyOutputs } from './publish/outputs.js';
import { Publisher } from './publish/publisher.js';

/** A run collects facts from GitHub, decides what they mean, and publishes that. */
async function run(api: Api, openClone: OpenClone, log: Log): Promise<void> {
  const { wantsStatus, pullRequest } = readStatusInputs();
  const publisher = new Publisher(api, log, wantsStatus);
  try {
    const target = await readTarget(api, pullRequest).catch((error: unknown) => {
      publisher.takeOverStatus(eventHead());
      throw error;
    });
    if (target && takesStatus(target)) publisher.takeOverStatus(target.head);
    const inputs = readInputs();
    if (!target) return publisher.reportDeletedRef();
    if (inputs.comment) publisher.setCommentTarget(openPullOf(target));

    const facts = await collect(api, await openClone(target.head), target, inputs);
    const outdated = approvalsToDismiss(facts, inputs);
    // An approval of a newer head looks out of date from this one. That head has a run of its own.
    const mayDismiss = outdated.length > 0 && target.kind === 'pull' && (await isStillAtHead(api, target.pull));
    const dismissedIds = await publisher.dismiss(openPullOf(target), mayDismiss ? outdated : []);
    const decision = decide(facts, inputs, dismissedIds);
    await publisher.postStatuses(decision.statuses);
    // Another pull request's run is not held back by ours, so our success may just have replaced its result.
    if (wantsStatus && hasSuccess(decision)) await publisher.postStatuses(holdFor(await lateArrivals(api, facts)));
    await publisher.report(decision.outcome, inputs.tasks);
  } catch (error) {
    await publisher.publishFailure(messageOf(error));
    throw error;
  }
}

async function main(): Promise<void> {
  const log = new Log();
  try {
    const token = readToken();
    await withClone(token, commitsInEvent(), (openClone) => run(new Api(token), openClone, log));
  } catch (error) {
    log.fail(messageOf(error));
    setEmptyOutputs(messageOf(error));
  }
}

void main();
