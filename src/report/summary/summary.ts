import { partitionFindings } from '../../check/result.js';
import { labelsOf } from '../../review/labels.js';
import {
  type Advice,
  adviceOnClaims,
  adviceOnFindings,
  adviceOnReview,
  adviceOnSetbacks,
  adviceOnSharedHead,
} from '../advice.js';
import type { Outcome } from '../outcome.js';
import { tallyLine } from '../text.js';
import { approvalsTable, filesToReview } from './approvals.js';
import { findingsList, oldErrors } from './findings.js';
import { folded, prose, type Room, SIGNS } from './html.js';
import { commitLink } from './links.js';
import { deletedSidecars, tasksTable } from './tasks.js';

/** This much is kept free for the headings and the footer. */
const RESERVED_BYTES = 10_000;

/**
 * Renders the job summary or the comment, in at most `bytes`. It answers a reviewer's questions in order: must I act,
 * what changed since I approved, are the tests about this code, and what does the agent need from me?
 */
export function summary(outcome: Outcome, bytes: number): string {
  const { check, review, failOn } = outcome;
  const room = (items: number, share: number): Room => ({ items, bytes: (bytes - RESERVED_BYTES) * share });
  const { shown, old } = partitionFindings(check, failOn);
  const [headline, ...otherAdvice] = adviceOn(outcome).map(({ tone, sentence }) => `${SIGNS[tone]} ${prose(sentence)}`);
  const findings = findingsList(outcome, shown, room(1000, 0.2));
  const hasErrors = adviceOnFindings(check, failOn) !== undefined;
  return [
    `<h3>${headline}</h3>`,
    ...otherAdvice.map((line) => `<p>${line}</p>`),
    review.cause && quote(review.cause),
    hasErrors && findings,
    approvalsTable(outcome, room(50, 0.1)),
    filesToReview(outcome, room(300, 0.2)),
    tasksTable(outcome, room(200, 0.1)),
    deletedSidecars(outcome),
    !hasErrors && findings,
    oldErrors(outcome, old, room(200, 0.1)),
    footer(outcome, tallyLine({ ...check, findings: shown })),
  ]
    .filter(Boolean)
    .map((block) => `${block}\n`)
    .join('\n');
}

/** Renders the summary of a run that could not check the head. */
export function failureSummary(cause: string): string {
  const heading = `<h3>${SIGNS.unknown} Do not rely on an earlier review: the head could not be checked.</h3>`;
  return `${heading}\n\n${quote(cause)}\n`;
}

/** Lists all that the reviewer should do or know. Good news comes last, so a tick never heads a warning. */
function adviceOn({ check, review, failOn, pullRequest, heldBackBy }: Outcome): Advice[] {
  const all = [
    adviceOnFindings(check, failOn),
    adviceOnReview(review, !!pullRequest),
    adviceOnSetbacks(review),
    adviceOnClaims(check),
    adviceOnSharedHead(heldBackBy),
  ];
  const distinct = new Map(all.flatMap((advice) => (advice ? [[advice.sentence, advice]] : [])));
  return [...distinct.values()].sort((a, b) => Number(a.tone === 'done') - Number(b.tone === 'done'));
}

function quote(cause: string): string {
  return `<blockquote>${prose(cause.slice(0, 400))}</blockquote>`;
}

/** The labels are for those who use the outputs, so they are folded away. */
function footer(outcome: Outcome, title: string): string {
  const { boundary, commit } = outcome.review.chosen ?? {};
  const labels = labelsOf(boundary);
  const facts = [
    `Head: ${commitLink(outcome, outcome.head)}`,
    `Compared with: ${commitLink(outcome, commit)}`,
    `Output <code>workspace-status</code>: ${labels.status}`,
    `Output <code>review-boundary</code>: ${labels.reviewBoundary}`,
    `Output <code>execution-metadata</code>: ${labels.executionMetadata}`,
    `Output <code>change-kind</code>: ${labels.changeKind}`,
  ];
  return folded(title, `<p>${facts.join('<br>')}</p>`);
}
