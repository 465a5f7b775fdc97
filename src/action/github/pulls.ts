import { GuardError } from '../../base/guard-error.js';
import { quoted } from '../../base/phrases.js';
import { type Api, type Connection, PAGE_INFO } from './api.js';
import { INCOMPLETE } from './api-errors.js';

export interface Pull {
  number: number;
  isOpen: boolean;
  head: string;
  /** Whether `head` was read from the branch itself, which the token cannot do in a private fork. */
  isBranchTip: boolean;
  headBranch: string | undefined;
  /** `owner/name`. There is none once a fork is deleted. */
  headRepository: string | undefined;
  baseBranch: string | undefined;
  /** The base branch's present tip. There is none once that branch is deleted, or if `failure` is set. */
  baseTip: string | undefined;
  /** Why GitHub could not say how the pull request stands now. The other fields are then from a second source. */
  failure?: string;
}

/** A pull request as REST and the events give it. Its `base.sha` may be out of date, so it is not used. */
export interface RestPull {
  number: number;
  state?: string;
  head?: { sha?: string; ref?: string; repo?: { full_name?: string } | null };
  base?: { ref?: string };
}

type Ref = { target: { oid: string } | null } | null;

interface PullNode {
  number: number;
  state: string;
  headRefOid: string;
  headRef: Ref;
  headRefName: string;
  headRepository: { nameWithOwner: string } | null;
  baseRefName: string;
  baseRef: Ref;
}

const FIELDS = `number state headRefOid headRefName headRef { target { oid } } headRepository { nameWithOwner }
  baseRefName baseRef { target { oid } }`;

export async function readPull(api: Api, number: number): Promise<Pull> {
  const { pullRequest } = await api.repository<{ pullRequest: PullNode | null }>(
    `pullRequest(number: ${number}) { ${FIELDS} }`,
  );
  if (!pullRequest) throw new GuardError(INCOMPLETE);
  return fromNode(pullRequest);
}

/** GitHub's lookup of pull requests by commit misses those from forks, so this lists them all. */
export async function readOpenPulls(api: Api): Promise<Pull[]> {
  const nodes = await api.list<{ pullRequests: Connection<PullNode> }, PullNode>(
    `pullRequests(states: OPEN, first: 100, after: $cursor) { nodes { ${FIELDS} } ${PAGE_INFO} }`,
    ({ pullRequests }) => pullRequests,
  );
  return nodes.map(fromNode);
}

/** Returns undefined if the branch has been deleted. */
export async function readBranchTip(api: Api, branch: string): Promise<string | undefined> {
  const { ref } = await api.repository<{ ref: Ref }>(
    `ref(qualifiedName: ${quoted(`refs/heads/${branch}`)}) { target { oid } }`,
  );
  return ref?.target?.oid;
}

function fromNode(node: PullNode): Pull {
  // A pull request's own idea of its head can lag behind a push, even by hours. The branch does not.
  const tip = node.state === 'OPEN' ? node.headRef?.target?.oid : undefined;
  return {
    number: node.number,
    isOpen: node.state === 'OPEN',
    head: tip ?? node.headRefOid,
    isBranchTip: tip !== undefined,
    headBranch: node.headRefName,
    headRepository: node.headRepository?.nameWithOwner,
    baseBranch: node.baseRefName,
    baseTip: node.baseRef?.target?.oid,
  };
}

export function fromRest({ number, state, head, base }: RestPull, failure: string): Pull {
  return {
    number,
    isOpen: state !== 'closed',
    head: head?.sha ?? '',
    isBranchTip: false,
    headBranch: head?.ref,
    headRepository: head?.repo?.full_name,
    baseBranch: base?.ref,
    baseTip: undefined,
    failure,
  };
}
