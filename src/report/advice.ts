import { isError } from '../base/finding.js';
import { plural, series } from '../base/phrases.js';
import type { CheckResult } from '../check/result.js';
import { isChange, isMetadataOnly } from '../review/labels.js';
import { outOfDate, type Review, reviewersOf } from '../review/review.js';

export interface Advice {
  tone: 'stop' | 'unknown' | 'read' | 'done';
  /** One sentence that a reviewer can act on. It holds no text from the pull request. */
  sentence: string;
}

export function adviceOnFindings({ findings, changedPaths }: CheckResult): Advice | undefined {
  const broken = new Set(findings.filter(isError).map(({ path }) => path));
  const changed = [...broken].filter((path) => changedPaths.has(path)).length;
  if (broken.size === 0) return undefined;
  const sentence =
    changed > 0
      ? `Fix the errors in ${plural(changed, 'changed file')} before merging.`
      : `Fix the errors in ${plural(broken.size, 'file')} that this change did not touch.`;
  return { tone: 'stop', sentence };
}

export function adviceOnReview(review: Review, isPullRequest = true): Advice {
  const { source, chosen, cause } = review;
  if (cause)
    return { tone: 'unknown', sentence: 'Do not rely on an earlier review: what changed since could not be told.' };
  const boundary = chosen?.boundary;
  if (!boundary) return { tone: 'done', sentence: 'There is no earlier commit to compare with.' };

  const isCurrent = boundary.reviewBoundary === 'CURRENT';
  const files = plural(boundary.filesToReview.length, 'file');
  const read = (sentence: string): Advice => ({ tone: 'read', sentence });
  const behind = outOfDate(review);
  const who = names(reviewersOf(behind));

  if (source === 'base' && !isPullRequest) {
    return {
      tone: 'done',
      sentence: `The merge group changes ${isMetadataOnly(boundary) ? 'only execution metadata' : files}.`,
    };
  }
  if (source === 'base') {
    const opening = behind.length > 0 ? `The base changed after ${who} approved` : 'Nobody has approved yet';
    if (!isCurrent) return read(`${opening}: review ${files}.`);
    return read(`${opening}; the whole change is ${isMetadataOnly(boundary) ? 'execution metadata' : 'empty'}.`);
  }

  let what = isMetadataOnly(boundary) ? 'only execution metadata changed' : 'nothing changed';
  const alsoMetadata = isChange(boundary.executionMetadata) ? ' and execution metadata' : '';
  if (!isCurrent) what = boundary.changeKind === 'REWORK' ? `${files} changed` : `only the base${alsoMetadata} changed`;
  if (source === 'previous-push') return { tone: 'done', sentence: `Since the previous push, ${what}.` };
  if (boundary.changeKind === 'REWORK')
    return read(`Review ${files} that changed since the ${source === 'input' ? 'reviewed commit' : 'approval'}.`);
  if (chosen.dismissed || chosen.state !== 'fresh')
    return read(`Approve again, with nothing new to read: ${what} since the review.`);
  if (behind.length > 0) return read(`Ask ${who} to look again; the other approvals still cover this change.`);
  return { tone: 'done', sentence: `No need to review again: ${what} since the review.` };
}

export function names(reviewers: readonly string[]): string {
  return series(reviewers.length > 3 ? [...reviewers.slice(0, 2), plural(reviewers.length - 2, 'other')] : reviewers);
}
