import { isError } from '../../base/finding.js';
import { reportOf } from '../../check/result.js';
import { adviceOnReview } from '../../report/advice.js';
import { ONLY_METADATA } from '../../report/comparison.js';
import { byUrgency, type Outcome } from '../../report/summary.js';
import { findingLine, tallyLine } from '../../report/text.js';
import { isMetadataOnly } from '../../review/labels.js';
import { TITLES } from '../../rules/registry.js';
import type { Inputs } from '../inputs.js';
import type { Log } from './log.js';

const MOST_LOGGED = 1000;

/** Writes the log and the annotations, and fails the step if `fail-on` says so. */
export function annotate(log: Log, { inspection, review, pullRequest }: Outcome, failOn: Inputs['failOn']): void {
  const findings = byUrgency(inspection);
  const tally = tallyLine(reportOf(inspection));
  log.lines([...findings.slice(0, MOST_LOGGED).map((found) => findingLine(found)), tally]);

  const { sentence } = adviceOnReview(review, !!pullRequest);
  const boundary = review.chosen?.boundary;
  if (review.cause) log.annotate('warning', `The review state is UNKNOWN. ${review.cause}`);
  else if (boundary && isMetadataOnly(boundary)) {
    const isReviewed = review.source !== 'base' && review.source !== 'previous-push';
    log.annotate('notice', isReviewed ? `${ONLY_METADATA}.` : sentence, { title: 'Execution metadata only' });
  } else log.lines([sentence]);

  const fails = findings.some(
    (found) =>
      isError(found) && (failOn === 'any' || (failOn === 'changed' && inspection.changedPaths.has(found.path))),
  );
  if (fails) log.fail(`${tally} The job summary lists the findings.`);
  for (const { severity, code, path, line, column, message } of findings) {
    if (log.room(severity) <= 0) continue;
    log.annotate(severity, message, {
      title: `${TITLES[code]} [${code}]`,
      file: path,
      startLine: line,
      startColumn: column,
    });
  }
}
