import { isError } from '../base/finding.js';
import { grouped, plural, shortId } from '../base/phrases.js';
import { type CheckResult, reportOf } from '../check/result.js';
import { digestOf } from '../files/hash.js';
import { encodePath } from '../files/path-bytes.js';
import { labelsOf } from '../review/labels.js';
import type { Judged, Review } from '../review/review.js';
import type { Finding } from '../rules/registry.js';
import { type Advice, adviceOnFindings, adviceOnReview } from './advice.js';
import { code, fitted, link, prose, type Room, row, table } from './html.js';
import { tallyLine } from './text.js';
import { uriPath } from './uri.js';

export interface Outcome {
  inspection: CheckResult;
  review: Review;
  head: string;
  repositoryUrl: string;
  /** Whether a reviewer is involved at all. */
  pullRequest: number | undefined;
}

const SIGNS: Record<Advice['tone'], string> = { stop: '❌', unknown: '❓', read: '👀', done: '✅' };
const FINDINGS_IN_SIGHT = 5;

/** What to do, who approved what, what is left to read, the findings and the tasks, in at most `bytes`. */
export function summary(outcome: Outcome, bytes: number): string {
  const { inspection, review } = outcome;
  const room = (items: number, share: number): Room => ({ items, bytes: (bytes - 10_000) * share });
  const onFindings = adviceOnFindings(inspection);
  const onReview = adviceOnReview(review, !!outcome.pullRequest);
  const signed = ({ tone, sentence }: Advice): string => `${SIGNS[tone]} ${prose(sentence)}`;
  return [
    `<h3>${signed(onFindings ?? onReview)}</h3>`,
    onFindings && `<p>${signed(onReview)}</p>`,
    review.cause && quote(review.cause),
    approvals(outcome, room(50, 0.1)),
    filesToReview(outcome, room(300, 0.3)),
    findings(outcome, room(1000, 0.25)),
    tasks(outcome, room(200, 0.1)),
    footer(outcome),
  ]
    .filter(Boolean)
    .map((block) => `${block}\n`)
    .join('\n');
}

/** For a run that could not read the head. */
export function failureSummary(cause: string): string {
  const heading = `<h3>${SIGNS.unknown} Do not rely on an earlier review: the head could not be checked.</h3>`;
  return `${heading}\n\n${quote(cause)}\n`;
}

function quote(cause: string): string {
  return `<blockquote>${prose(cause.slice(0, 400))}</blockquote>`;
}

/** Errors before warnings, changed files first, and each file once before any twice. */
export function byUrgency({ findings, changedPaths }: CheckResult): Finding[] {
  const counts = new Map<string, number>();
  return findings
    .map((found) => {
      const key = `${found.severity} ${found.path}`;
      const nth = counts.get(key) ?? 0;
      counts.set(key, nth + 1);
      return { found, rank: Number(!isError(found)) * 1000 + nth * 2 + Number(!changedPaths.has(found.path)) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ found }) => found);
}

function commitLink({ repositoryUrl }: Outcome, commit: string | undefined): string {
  return commit ? link(`${repositoryUrl}/commit/${commit}`, code(shortId(commit))) : 'unknown';
}

function approvals(outcome: Outcome, room: Room): string | undefined {
  if (outcome.review.approvals.length === 0) return undefined;
  return fitted(outcome.review.approvals, room, table('Approved by', 'At', 'Since then'), (judged) =>
    row(code(judged.approval?.reviewer ?? ''), commitLink(outcome, judged.commit), sinceThen(outcome, judged)),
  );
}

function sinceThen(outcome: Outcome, judged: Judged): string {
  const { state, boundary, commit, dismissed } = judged;
  const note = dismissed ? ' (dismissed)' : '';
  if (state === 'void') return `${SIGNS.read} The base branch was changed${note}`;
  if (!boundary || !commit) return `${SIGNS.unknown} Could not be compared`;
  const what = {
    NO_CHANGE: 'No change',
    METADATA_ONLY: 'Only execution metadata',
    BASE_UPDATE: 'The same change on a newer base',
    REWORK: link(diffUrl(outcome, judged), `${plural(boundary.filesToReview.length, 'file')} to review`),
  }[boundary.changeKind];
  return `${state === 'fresh' && !dismissed ? SIGNS.done : SIGNS.read} ${what}${note}`;
}

/** Once the base has moved, the difference of two commits holds the base's work, and hides any undoing of it. */
function diffUrl({ repositoryUrl, head, pullRequest, review }: Outcome, { commit, hasBaseMoved }: Judged): string {
  const isWhole = pullRequest && (review.source === 'base' || hasBaseMoved);
  return isWhole ? `${repositoryUrl}/pull/${pullRequest}/files` : `${repositoryUrl}/compare/${commit}..${head}`;
}

function filesToReview(outcome: Outcome, room: Room): string | undefined {
  const { chosen } = outcome.review;
  const boundary = chosen?.boundary;
  if (!boundary || boundary.filesToReview.length === 0) return undefined;
  const list = fitted(boundary.filesToReview, room, ['<ul>', '</ul>'], (path) => {
    const anchor = digestOf(encodePath(path)).replace('sha256:', '#diff-');
    return `<li>${link(diffUrl(outcome, chosen) + anchor, code(path))}</li>`;
  });
  return section(outcome.pullRequest ? 'Files to review' : 'Files changed', boundary.filesToReview.length, 15, list);
}

function findings({ inspection, repositoryUrl, head }: Outcome, room: Room): string | undefined {
  const all = byUrgency(inspection);
  if (all.length === 0) return undefined;
  const render = (found: Finding): string => {
    const { path, line, column, message } = found;
    const where = link(`${repositoryUrl}/blob/${head}/${uriPath(path)}#L${line}`, code(`${path}:${line}:${column}`));
    const age = inspection.changedPaths.has(path) ? '' : ', not from this change';
    return `<li>${isError(found) ? SIGNS.stop : '⚠️'} ${where} <i>${found.code}${age}</i><br>${prose(message)}</li>`;
  };
  const [inSight, rest] = [all.slice(0, FINDINGS_IN_SIGHT), all.slice(FINDINGS_IN_SIGHT)];
  return [
    `<h4>Findings (${grouped(all.length)}${rest.length > 0 ? `: ${countsByCode(all)}` : ''})</h4>`,
    fitted(inSight, room, ['<ul>', '</ul>'], render),
    ...(rest.length > 0 ? [folded(`${grouped(rest.length)} more`, fitted(rest, room, ['<ul>', '</ul>'], render))] : []),
  ].join('\n');
}

function countsByCode(all: readonly Finding[]): string {
  const counts = new Map<string, number>();
  for (const found of all) counts.set(found.code, (counts.get(found.code) ?? 0) + 1);
  return Array.from(counts, ([name, count]) => `${grouped(count)} ${name}`).join(', ');
}

function tasks({ inspection, repositoryUrl, head }: Outcome, room: Room): string | undefined {
  const changed = inspection.sidecars.filter(({ changed, taskId }) => changed && taskId);
  if (changed.length === 0) return undefined;
  const headings = table('Task', 'Declared state', 'Attempts', 'Declared validation');
  const rows = fitted(changed, room, headings, ({ path, taskId, status, executionState }) => {
    const run = inspection.details.get(path);
    return row(
      link(`${repositoryUrl}/blob/${head}/${uriPath(path)}`, code(taskId ?? '')),
      status === 'valid' ? executionState : `${SIGNS.stop} ${status} sidecar`,
      run?.attempts ? `${run.attempts.consumed} of ${run.attempts.limit}` : '–',
      run?.declaredValidation ?? '–',
    );
  });
  return section('Changed tasks', changed.length, 10, rows);
}

function footer(outcome: Outcome): string {
  const { boundary, commit } = outcome.review.chosen ?? {};
  const labels = labelsOf(boundary);
  const facts = [
    `Head: ${commitLink(outcome, outcome.head)}`,
    `Compared with: ${commitLink(outcome, commit)}`,
    `Workspace status: ${labels.status}`,
    `Review boundary: ${labels.reviewBoundary}`,
    `Execution metadata: ${labels.executionMetadata}`,
    `Change kind: ${labels.changeKind}`,
  ];
  return folded(tallyLine(reportOf(outcome.inspection)), `<p>${facts.join('<br>')}</p>`);
}

/** A long list is folded away, so that what follows it stays in sight. */
function section(title: string, count: number, mostInSight: number, body: string): string {
  const heading = `${title} (${grouped(count)})`;
  return count > mostInSight ? folded(`<b>${heading}</b>`, body) : `<h4>${heading}</h4>\n${body}`;
}

function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n${body}\n</details>`;
}
