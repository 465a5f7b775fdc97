import type { components } from '@octokit/openapi-types';
import { GuardError, messageOf } from '../../base/guard-error.js';
import { isCommitId, isZeroId } from '../../git/ids.js';
import type { Api } from './api.js';
import { INCOMPLETE, RefusedError } from './api-errors.js';
import { untilFresh } from './network.js';

/** One move of a branch: a push, a force-push, a merge, its creation or its deletion. */
export interface BranchUpdate {
  /** All zeros stand for no commit, here and in `after`. */
  before: string;
  after: string;
  /** GitHub's own time, in milliseconds. It counts whole seconds. */
  time: number;
}

export interface Activity {
  /** Newest first. The list is empty if GitHub refused to show it. */
  updates: BranchUpdate[];
  /** Whether the list stops short of the branch's present tip. */
  isLagging: boolean;
}

export const NO_ACTIVITY: Activity = { updates: [], isLagging: false };

export interface Branch {
  /** `owner/name`. The default is this repository. */
  repository?: string;
  name: string;
  /** There is none if the branch has been deleted. */
  tip: string | undefined;
}

/** Reads a branch's activity back to before the time `since`, or as far as it goes. */
export async function readActivity(api: Api, branch: Branch, since: number): Promise<Activity> {
  const endsAtTip = ([newest]: readonly BranchUpdate[]): boolean =>
    !!newest && (branch.tip ? newest.after === branch.tip : isZeroId(newest.after));
  try {
    const updates = await untilFresh(() => readUpdates(api, branch, since), endsAtTip);
    return { updates, isLagging: !endsAtTip(updates) };
  } catch (error) {
    // The token often cannot read a private fork.
    if (error instanceof RefusedError) return NO_ACTIVITY;
    throw new GuardError(`The branch's activity could not be read. ${messageOf(error)}`);
  }
}

async function readUpdates(api: Api, { repository, name }: Branch, since: number): Promise<BranchUpdate[]> {
  const [owner, repo] = repository?.split('/') ?? [];
  const parameters = { ...(repository && { owner, repo }), ref: `refs/heads/${name}` };
  const updates: BranchUpdate[] = [];
  for await (const page of api.restPages<components['schemas']['activity'] | null>('GET /activity', parameters)) {
    updates.push(...page.map(toUpdate));
    if (updates.some(({ time }) => time < since)) break;
  }
  return updates;
}

function toUpdate(entry: components['schemas']['activity'] | null): BranchUpdate {
  const { before = '', after = '', timestamp = '' } = entry ?? {};
  const time = typeof timestamp === 'string' ? Date.parse(timestamp) : Number.NaN;
  const areIds = [before, after].every((id) => typeof id === 'string' && isCommitId(id));
  if (!areIds || Number.isNaN(time)) throw new GuardError(INCOMPLETE);
  return { before, after, time };
}
