import { context } from '@actions/github';
import type { CommitStatus } from '../decide/status.js';
import { type Api, repositoryUrl } from '../github/api.js';
import { RefusedError } from '../github/api-errors.js';
import type { Log } from './log.js';
import { tryWrite } from './writes.js';

const CONTEXT = 'continuation-guard/review';
const LONGEST_DESCRIPTION = 140;

export async function postStatus(api: Api, log: Log, sha: string, status: CommitStatus): Promise<void> {
  const error = await tryWrite(log, 'The commit status', 'statuses: write', () => send(api, sha, status));
  // A token that is refused has never posted a status, but after any other failure an old success may still stand.
  if (error && !(error instanceof RefusedError) && status.state !== 'success') {
    log.fail(`The status ${status.state} could not be posted, so do not rely on an earlier one. Run the job again.`);
  }
}

/** A failure here is not reported, since the final status meets the same one. */
export async function markPending(api: Api, sha: string): Promise<void> {
  await send(api, sha, { state: 'pending', description: 'Checking the review.' }).catch(() => undefined);
}

function send(api: Api, sha: string, { state, description }: CommitStatus): Promise<unknown> {
  return api.rest('POST /statuses/{sha}', {
    sha,
    state,
    context: CONTEXT,
    // GitHub refuses characters outside the Basic Multilingual Plane here.
    description: description.replace(/[^ -~]/g, '?').slice(0, LONGEST_DESCRIPTION),
    target_url: `${repositoryUrl()}/actions/runs/${context.runId}`,
  });
}
