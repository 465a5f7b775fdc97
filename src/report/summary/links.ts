import { shortId } from '../../base/phrases.js';
import { digestOf } from '../../files/hash.js';
import { encodePath } from '../../files/path-bytes.js';
import type { Assessment } from '../../review/assessment.js';
import type { Outcome } from '../outcome.js';
import { uriPath } from '../uri.js';
import { code, link } from './html.js';

export function commitLink({ repositoryUrl }: Outcome, commit: string | undefined): string {
  return commit ? link(`${repositoryUrl}/commit/${commit}`, code(shortId(commit))) : 'unknown';
}

/** Returns the URL of a file at the head, or of one of its lines. */
export function fileUrl({ repositoryUrl, head }: Outcome, path: string, line?: number): string {
  return `${repositoryUrl}/blob/${head}/${uriPath(path)}${line ? `#L${line}` : ''}`;
}

/**
 * Returns the URL of what is left to review, or of one file in it. Once the base has moved, the difference of two
 * commits would hold the base's work and hide any undoing of it, so the link goes to the whole pull request.
 */
export function diffUrl(outcome: Outcome, { commit, baseMove, isGuess }: Assessment, path?: string): string {
  const { repositoryUrl, head, pullRequest, review } = outcome;
  const isWhole = pullRequest && (review.source === 'base' || baseMove || isGuess);
  const page = isWhole ? `pull/${pullRequest}/files` : `compare/${commit}..${head}`;
  const anchor = path === undefined ? '' : digestOf(encodePath(path)).replace('sha256:', '#diff-');
  return `${repositoryUrl}/${page}${anchor}`;
}
