import { series } from '../../base/phrases.js';
import { fails, partitionFindings } from '../../check/result.js';
import { adviceOnReview } from '../../report/advice.js';
import { ONLY_METADATA, setbackSentence } from '../../report/comparison.js';
import { byUrgency, type Outcome } from '../../report/outcome.js';
import { findingLine, oldErrorsLine, tallyLine } from '../../report/text.js';
import { isReviewed, setbacksOf } from '../../review/assessment.js';
import { isMetadataOnly, unmatchedTasks } from '../../review/labels.js';
import { TITLES } from '../../rules/registry.js';
import type { Log } from './log.js';

const MOST_LOGGED = 1000;

/** Writes the log and the annotations, and fails the step if `fail-on` says so. */
export function annotate(log: Log, outcome: Outcome, taskIds: readonly string[]): void {
  const { check, failOn } = outcome;
  const { shown, old } = partitionFindings(check, failOn);
  const findings = byUrgency(shown, check);
  const tally = tallyLine({ ...check, findings: shown });
  log.lines([...findings.slice(0, MOST_LOGGED).map((found) => findingLine(found)), tally]);
  if (old.length > 0) log.lines([`Not shown: ${oldErrorsLine(old)}`]);

  annotateReview(log, outcome, taskIds);
  annotateRequests(log, outcome);
  if (fails(check, failOn)) log.fail(`${tally} The job summary lists the findings.`);
  for (const { severity, code, path, line, column, message } of findings) {
    const title = `${TITLES[code]} [${code}]`;
    log.annotateIfRoom(severity, message, { title, file: path, startLine: line, startColumn: column });
  }
}

function annotateReview(log: Log, { review, pullRequest }: Outcome, taskIds: readonly string[]): void {
  const { sentence } = adviceOnReview(review, !!pullRequest);
  const boundary = review.chosen?.boundary;
  if (review.cause) log.annotate('warning', `The review state is UNKNOWN. ${review.cause}`);
  else if (boundary && isMetadataOnly(boundary) && setbacksOf(review).length === 0) {
    const message = isReviewed(review.source) ? `${ONLY_METADATA}.` : sentence;
    log.annotate('notice', message, { title: 'Execution metadata only' });
  } else log.lines([sentence]);

  const unmatched = boundary ? unmatchedTasks(boundary, taskIds) : [];
  if (unmatched.length === 0) return;
  log.annotate(
    'warning',
    `The input tasks names ${series(unmatched)}, which no task has. Check the ID, zeros included.`,
  );
}

/** Marks the lines on which an agent needs something from the reviewer. GitHub shows their text, so we print none. */
function annotateRequests(log: Log, { review, check }: Outcome): void {
  const setbacks = setbacksOf(review);
  for (const { taskId, name, path, line } of setbacks) {
    const properties = { title: 'Setback since the review', file: path, startLine: line };
    log.annotateIfRoom('warning', setbackSentence(taskId, [name]), properties);
  }
  for (const [path, { blockerLines, decisionLines }] of check.details) {
    const mark = (lines: readonly number[], title: string, message: string): void => {
      for (const line of lines) {
        if (setbacks.some((setback) => setback.path === path && setback.line === line)) continue;
        log.annotateIfRoom('notice', message, { title, file: path, startLine: line });
      }
    };
    mark(blockerLines, 'Blocker', 'The agent says that this stands in its way.');
    mark(decisionLines, 'Decision pending', 'The agent is waiting for someone to decide this.');
  }
}
