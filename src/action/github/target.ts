import { context } from '@actions/github';
import { GuardError, messageOf } from '../../base/guard-error.js';
import { isCommitId, isZeroId } from '../../git/ids.js';
import type { Api } from './api.js';
import { RemoteHistory } from './history.js';
import { untilFresh } from './network.js';
import { fromRest, type Pull, type RestPull, readOpenPulls, readPull } from './pulls.js';

/** What a run is about. */
export type RunTarget = { head: string } & (
  | { kind: 'pull'; pull: Pull }
  | {
      kind: 'push';
      before: string | undefined;
      defaultBranch: string | undefined;
      isToDefaultBranch: boolean;
    }
  | { kind: 'merge-group'; base: string }
  | { kind: 'commit' }
);

const PULL_EVENTS = ['pull_request', 'pull_request_review', 'pull_request_target'];

/** Returns undefined for a deleted branch, which has nothing to validate. `asked` is the `pull-request` input. */
export async function readTarget(api: Api, asked: number | undefined): Promise<RunTarget | undefined> {
  const { eventName, payload } = context;
  if (eventName === 'merge_group') {
    const group = payload.merge_group;
    return { kind: 'merge-group', head: commitId(group?.head_sha), base: commitId(group?.base_sha) };
  }
  if (asked || PULL_EVENTS.includes(eventName)) return pullTarget(await presentPull(api, asked));
  if (eventName === 'push') return pushTarget();
  const pull = eventName === 'workflow_run' ? await pullOfRun(api) : undefined;
  return pull ? pullTarget(pull) : { kind: 'commit', head: commitId(context.sha) };
}

/** Returns the head of the pull request or merge group that the event names, without asking GitHub. */
export function eventHead(): string | undefined {
  const { merge_group: group, pull_request: pull, workflow_run: run } = context.payload;
  // After `pull_request_target`, a run's own commit is the base's.
  const ofRun = run?.event === 'pull_request_target' ? run.pull_requests?.[0]?.head?.sha : run?.head_sha;
  const head = group?.head_sha ?? pull?.head?.sha ?? (PULL_EVENTS.includes(run?.event) ? ofRun : undefined);
  return typeof head === 'string' && isCommitId(head) ? head : undefined;
}

/** Lists the commits that a pull request's event names. Most runs need these and few others. */
export function commitsInEvent(): string[] {
  const { pull_request: pull, before, review } = context.payload;
  const named: unknown[] = pull ? [pull.head?.sha, pull.base?.sha, before, review?.commit_id] : [];
  return named.filter((id): id is string => typeof id === 'string' && isCommitId(id) && !isZeroId(id));
}

/**
 * Lists the other open pull requests that this run must judge. A status belongs to a commit, so they are those that
 * share the head, and those that shared a head which this pull request has just left.
 */
export async function readOtherPulls(api: Api, pull: Pull): Promise<Pull[]> {
  const heads = [pull.head, eventHead(), context.payload.before];
  return (await readOpenPulls(api)).filter(({ number, head }) => number !== pull.number && heads.includes(head));
}

/** Whether a pull request is surely still at the head that was read. GitHub's idea of a private fork's head can lag. */
export async function isStillAtHead(api: Api, { number, head }: Pull): Promise<boolean> {
  const now = await readPull(api, number);
  const named = eventHead() ?? head;
  return now.head === head && (now.isBranchTip || named === head || new RemoteHistory(api).isAncestor(named, head));
}

function pullTarget(pull: Pull): RunTarget {
  return { kind: 'pull', pull, head: commitId(pull.head) };
}

/** Runs start in any order and cancel each other, so each one takes the pull request as it is now. */
async function presentPull(api: Api, asked: number | undefined): Promise<Pull> {
  const { pull_request: sent, before } = context.payload;
  const number = asked ?? sent?.number;
  if (!number || !Number.isInteger(number)) throw unusableEvent();
  try {
    const isUpToDate = ({ head, isBranchTip }: Pull): boolean => isBranchTip || head !== before;
    const pull = await untilFresh(() => readPull(api, number), isUpToDate);
    return isUpToDate(pull) || sent?.number !== number ? pull : { ...pull, head: sent.head?.sha };
  } catch (error) {
    // Even now the head must be found, to validate it and to take back an earlier success.
    const second = await api.rest<RestPull>('GET /pulls/{number}', { number }).catch(() => undefined);
    const known = second?.head ? second : sent;
    if (known?.number !== number) throw error;
    return fromRest(known, messageOf(error));
  }
}

/** The event names no pull request for a fork. The branch comes first, since the run's commit may be an older head. */
async function pullOfRun(api: Api): Promise<Pull | undefined> {
  const run = context.payload.workflow_run;
  const open = await readOpenPulls(api).catch(async (error: unknown) => {
    // Even now the head must be found, to take back an earlier success.
    const head = `${run?.head_repository?.full_name?.split('/')[0]}:${run?.head_branch}`;
    const found = await api.rest<RestPull[]>('GET /pulls', { head, state: 'open' }).catch(() => []);
    if (found.length === 0) throw error;
    return found.map((pull) => fromRest(pull, messageOf(error)));
  });
  const isOnBranch = ({ headBranch, headRepository }: Pull): boolean =>
    headBranch === run?.head_branch && headRepository === run?.head_repository?.full_name;
  return open.find(isOnBranch) ?? open.find(({ head }) => head === run?.head_sha);
}

function pushTarget(): RunTarget | undefined {
  const { payload, ref } = context;
  const [before, head] = [commitId(payload.before), commitId(payload.after)];
  const defaultBranch: string | undefined = payload.repository?.default_branch;
  if (isZeroId(head)) return undefined;
  return {
    kind: 'push',
    head,
    before: isZeroId(before) ? undefined : before,
    defaultBranch,
    isToDefaultBranch: (payload.ref ?? ref) === `refs/heads/${defaultBranch}`,
  };
}

function commitId(value: unknown): string {
  if (typeof value === 'string' && isCommitId(value)) return value;
  throw unusableEvent();
}

function unusableEvent(): GuardError {
  return new GuardError(`The ${context.eventName} event names no commit. Run the action in a GitHub workflow.`);
}
