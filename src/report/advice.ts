import { isError } from '../base/finding.js';
import { plural, series } from '../base/phrases.js';
import { type CheckResult, type FailOn, partitionFindings } from '../check/result.js';
import {
  type Assessment,
  outOfDate,
  type Review,
  reviewersOf,
  setbacksOf,
  type TaskSetback,
} from '../review/assessment.js';
import { type Boundary, isChange, isMetadataOnly } from '../review/labels.js';
import { setbackNames } from '../review/updates.js';
import { SHORTFALLS } from '../rules/unverified-completion.js';
import { setbackSentence } from './comparison.js';

export interface Advice {
  tone: 'stop' | 'unknown' | 'warn' | 'read' | 'done';
  /** A sentence that a reviewer can act on. It holds no text from the pull request. */
  sentence: string;
}

/** Says, as a clause, what happened to the merge base. */
export const BASE_MOVES: Record<NonNullable<Assessment['baseMove']>, string> = {
  forward: 'the branch was updated from its base',
  backward: 'the branch was moved to an older or rewritten base',
  restacked: 'the pull request below it in the stack landed or was rewritten',
};

export function adviceOnFindings(check: CheckResult, failOn: FailOn): Advice | undefined {
  const errors = partitionFindings(check, failOn).shown.filter(isError);
  const broken = new Set(errors.map(({ path }) => path));
  const changed = [...broken].filter((path) => check.changedPaths.has(path)).length;
  if (broken.size === 0) return undefined;
  const sentence =
    changed > 0
      ? `Fix the errors in ${plural(changed, 'changed file')} before merging.`
      : `Fix the errors in ${plural(broken.size, 'file')} that this change did not touch.`;
  return { tone: 'stop', sentence };
}

export function adviceOnReview(review: Review, isPullRequest: boolean): Advice {
  const { source, chosen, cause } = review;
  if (cause) return { tone: 'unknown', sentence: 'Do not rely on an earlier review: what changed since is unknown.' };
  const boundary = chosen?.boundary;
  if (!boundary) return done('There is no earlier commit to compare with.');
  if (source === 'previous-push') return done(`Since the previous push, ${whatChanged(boundary)}.`);
  if (source === 'base') return isPullRequest ? beforeApproval(review, boundary) : inMergeGroup(boundary);

  const outdated = outOfDate(review);
  if (chosen.isGuess) return read('Review and approve again: a later push hid which commit was approved.');
  if (chosen.awaitsRestack) {
    return read(`Rebase the branch onto its new base, with which it conflicts in ${filesIn(boundary)}.`);
  }
  if (boundary.changeKind === 'REWORK') {
    const since = source === 'input' ? 'the reviewed commit' : 'the approval';
    return read(`Review ${filesIn(boundary)} that changed since ${since}.`);
  }
  const setbacks = adviceOnSetbacks(review);
  if (setbacks) return setbacks;
  if (chosen.dismissed || chosen.state !== 'fresh') {
    return read(`Approve again, with nothing new to read: ${whatChanged(boundary)} since the review.`);
  }
  if (outdated.length > 0) {
    return read(`Ask ${names(reviewersOf(outdated))} to look again; the other approvals still cover this change.`);
  }
  return done(`No need to review again: ${whatChanged(boundary)} since the review.`);
}

export function adviceOnClaims({ findings, sidecars }: CheckResult): Advice | undefined {
  const paths = findings.filter(({ code }) => code === 'unverified-completion').map(({ path }) => path);
  const first = sidecars.find(({ path }) => path === paths[0]);
  if (!first) return undefined;
  const sentence =
    paths.length > 1
      ? `${plural(paths.length, 'task')} are marked completed, but their tests have not passed on this code.`
      : `${first.taskId} is marked completed, but ${SHORTFALLS[first.validation]}.`;
  return { tone: 'warn', sentence };
}

export function adviceOnSharedHead(heldBackBy: readonly number[]): Advice | undefined {
  if (heldBackBy.length === 0) return undefined;
  const others = series(heldBackBy.map((number) => `#${number}`));
  return read(`The status also waits for ${others}, because pull requests with the same head share it.`);
}

export function adviceOnSetbacks(review: Review): Advice | undefined {
  const setbacks = setbacksOf(review);
  if (setbacks.length === 0) return undefined;
  return { tone: 'warn', sentence: `Look again before merging: ${setbackSummary(setbacks)}` };
}

/** Says in one sentence what the setbacks are, or how many tasks have one. */
export function setbackSummary(setbacks: readonly TaskSetback[]): string {
  const count = new Set(setbacks.map(({ path }) => path)).size;
  if (count > 1) return `${plural(count, 'task')} have had a setback since the review.`;
  return setbackSentence(setbacks[0]?.taskId ?? '', setbackNames(setbacks));
}

function beforeApproval(review: Review, boundary: Boundary): Advice {
  const voided = names(reviewersOf(outOfDate(review)));
  const opening = voided ? `The base changed after ${voided} approved` : 'Nobody has approved yet';
  if (boundary.reviewBoundary !== 'CURRENT') return read(`${opening}: review ${filesIn(boundary)}.`);
  return read(`${opening}; the whole change is ${isMetadataOnly(boundary) ? 'execution metadata' : 'empty'}.`);
}

function inMergeGroup(boundary: Boundary): Advice {
  return done(`The merge group changes ${isMetadataOnly(boundary) ? 'only execution metadata' : filesIn(boundary)}.`);
}

function whatChanged(boundary: Boundary): string {
  if (boundary.changeKind === 'REWORK') return `${filesIn(boundary)} changed`;
  if (boundary.reviewBoundary === 'CURRENT') {
    return isMetadataOnly(boundary) ? 'only execution metadata changed' : 'nothing changed';
  }
  return `only the base${isChange(boundary.executionMetadata) ? ' and execution metadata' : ''} changed`;
}

function filesIn({ filesToReview }: Boundary): string {
  return plural(filesToReview.length, 'file');
}

function read(sentence: string): Advice {
  return { tone: 'read', sentence };
}

function done(sentence: string): Advice {
  return { tone: 'done', sentence };
}

export function names(people: readonly string[]): string {
  return series(people.length > 3 ? [...people.slice(0, 2), plural(people.length - 2, 'other')] : people);
}
