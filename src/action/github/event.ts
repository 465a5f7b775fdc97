import { context } from '@actions/github';
import { GuardError } from '../../base/guard-error.js';
import { isCommitId, isZeroId } from '../../git/ids.js';
import type { Api } from './api.js';

export interface PullRequest {
  headRefOid: string;
  /** Null once the base branch is deleted. */
  baseRef: { target: { oid: string } | null } | null;
}

/** What a run is about. */
export type Target = { head: string } & (
  | {
      kind: 'pull';
      number: number;
      /** As it is now, which the event may not show. */
      present: Promise<PullRequest>;
      isClosed: boolean;
    }
  | {
      kind: 'push';
      before: string | undefined;
      /** Unless it is the pushed one. */
      defaultBranch: string | undefined;
    }
  | { kind: 'merge-group'; base: string }
  | { kind: 'commit' }
);

const PULL_EVENTS = ['pull_request', 'pull_request_review', 'pull_request_target'];

export function repositoryUrl(): string {
  const { owner, repo } = context.repo;
  return `${context.serverUrl.replace(/\/+$/, '')}/${owner}/${repo}`;
}

/** Undefined for a deleted branch, which has nothing to validate. */
export async function readTarget(api: Api, asked: number | undefined): Promise<Target | undefined> {
  const { eventName, payload } = context;
  if (eventName === 'merge_group') {
    return {
      kind: 'merge-group',
      head: commitId(payload.merge_group?.head_sha),
      base: commitId(payload.merge_group?.base_sha),
    };
  }
  if (asked || PULL_EVENTS.includes(eventName)) return readPull(api, asked);
  if (eventName !== 'push') return { kind: 'commit', head: commitId(context.sha) };

  const [before, head] = [commitId(payload.before), commitId(payload.after)];
  const defaultBranch: string | undefined = payload.repository?.default_branch;
  if (isZeroId(head)) return undefined;
  return {
    kind: 'push',
    head,
    before: isZeroId(before) ? undefined : before,
    defaultBranch: (payload.ref ?? context.ref) === `refs/heads/${defaultBranch}` ? undefined : defaultBranch,
  };
}

/** A pull request that is asked for by number is taken as it is now, since the job may have pushed to it. */
async function readPull(api: Api, asked: number | undefined): Promise<Target> {
  const { pull_request: sent } = context.payload;
  const number = asked ?? sent?.number;
  if (!number) throw unusableEvent();
  const own = number === sent?.number ? sent : undefined;
  const present = api.pull<PullRequest>(number, 'headRefOid baseRef { target { oid } }');
  // Whoever needs it deals with its failure. Even then the head must be found, to take back an earlier success.
  const latest = present.then(
    ({ headRefOid }) => headRefOid,
    () => undefined,
  );
  const head =
    (asked ? await latest : own?.head?.sha) ??
    (await api.rest<{ head?: { sha: string } }>('GET /pulls/{number}', { number })).head?.sha;
  return { kind: 'pull', number, present, head: commitId(head), isClosed: own?.state === 'closed' };
}

function commitId(value: unknown): string {
  if (typeof value === 'string' && isCommitId(value)) return value;
  throw unusableEvent();
}

function unusableEvent(): GuardError {
  return new GuardError(`The ${context.eventName} event names no commit. Run the action in a GitHub workflow.`);
}
