import type { Outcome } from '../../report/outcome.js';
import { type Assessment, outOfDate, type Review } from '../../review/assessment.js';
import type { Facts, TargetFacts } from '../facts.js';
import type { Pull } from '../github/pulls.js';
import type { RunTarget } from '../github/target.js';
import type { Inputs } from '../inputs.js';
import { reviewOf } from './assess.js';
import { type CommitStatus, statusOf, unknownStatus, worseOf } from './status.js';

// Everything in this folder is pure. It holds every rule about approvals, the status and dismissals.

export interface Decision {
  outcome: Omit<Outcome, 'repositoryUrl'>;
  /** The status of each commit, by its ID. */
  statuses: Map<string, CommitStatus>;
}

/** Returns the number of the pull request that a run may write to. A closed one is left alone. */
export function openPullOf(target: RunTarget): number | undefined {
  return target.kind === 'pull' && target.pull.isOpen ? target.pull.number : undefined;
}

/** Only an open pull request or a merge group gets a status. */
export function takesStatus(target: RunTarget): boolean {
  return target.kind === 'merge-group' || openPullOf(target) !== undefined;
}

/** Lists the approvals to dismiss. In doubt there are none. A setback alone dismisses nothing. */
export function approvalsToDismiss({ own }: Facts, inputs: Inputs): Assessment[] {
  if (!inputs.dismissStale || !openPullOf(own.target)) return [];
  const review = reviewOf(own, inputs);
  return review.cause ? [] : outOfDate(review).filter(({ awaitsRestack }) => !awaitsRestack);
}

/** Turns the facts into a report and statuses. `dismissedIds` are the approvals that this run has dismissed. */
export function decide({ own, others }: Facts, inputs: Inputs, dismissedIds: ReadonlySet<string>): Decision {
  const { target, check } = own;
  const review = reviewOf(own, inputs, dismissedIds);

  const statuses = new Map<string, CommitStatus>();
  if (takesStatus(target)) statuses.set(target.head, statusFor(own, review));
  const heldBackBy: number[] = [];
  for (const other of others) {
    const { state, description } =
      'check' in other ? statusFor(other, reviewOf(other, inputs)) : unknownStatus(other.failure);
    const sharing = statuses.get(other.target.head);
    const number = openPullOf(other.target) as number;
    const status = { state, description: `#${number}: ${description}` };
    if (other.target.head === target.head && state !== 'success') heldBackBy.push(number);
    statuses.set(other.target.head, sharing ? worseOf(sharing, status) : status);
  }

  const pullRequest = target.kind === 'pull' ? target.pull.number : undefined;
  return { outcome: { check, review, head: target.head, pullRequest, heldBackBy, failOn: inputs.failOn }, statuses };
}

export function hasSuccess({ statuses }: Decision): boolean {
  return [...statuses.values()].some(({ state }) => state === 'success');
}

/** Holds back the status of each head that a pull request has come to share, until its own run has judged it. */
export function holdFor(pulls: readonly Pull[]): Decision['statuses'] {
  const pending = (number: number): CommitStatus => ({
    state: 'pending',
    description: `#${number} has this head too, and has not been judged yet.`,
  });
  return new Map(pulls.map(({ number, head }) => [head, pending(number)]));
}

function statusFor({ check, target }: TargetFacts, review: Review): CommitStatus {
  return statusOf(check, review, target.kind === 'merge-group' ? 'merge-group' : 'pull');
}
