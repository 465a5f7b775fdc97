import { messageOf } from '../base/guard-error.js';
import { collect } from './collect/collect.js';
import { approvalsToDismiss, decide, openPullOf, takesStatus } from './decide/decide.js';
import { Api } from './github/api.js';
import { eventHead, readTarget } from './github/target.js';
import { readInputs, readStatusInputs, readToken } from './inputs.js';
import { Log } from './publish/log.js';
import { setEmptyOutputs } from './publish/outputs.js';
import { Publisher } from './publish/publisher.js';

/** A run collects facts from GitHub, decides what they mean, and publishes that. */
async function run(log: Log): Promise<void> {
  const token = readToken();
  const api = new Api(token);
  const { wantsStatus, pullRequest } = readStatusInputs();
  const publisher = new Publisher(api, log, wantsStatus);
  try {
    const target = await readTarget(api, pullRequest).catch((error: unknown) => {
      publisher.takeOverStatus(eventHead());
      throw error;
    });
    if (target && takesStatus(target)) publisher.takeOverStatus(target.head);
    const inputs = readInputs();
    if (!target) return publisher.publishDeletion();
    if (inputs.comment) publisher.commentOn(openPullOf(target));

    const facts = await collect(api, token, target, inputs);
    const dismissedIds = await publisher.dismiss(openPullOf(target), approvalsToDismiss(facts, inputs));
    await publisher.publish(decide(facts, inputs, dismissedIds), inputs.tasks);
  } catch (error) {
    await publisher.publishFailure(messageOf(error));
    throw error;
  }
}

const log = new Log();
run(log).catch((error: unknown) => {
  log.fail(messageOf(error));
  setEmptyOutputs(messageOf(error));
});
