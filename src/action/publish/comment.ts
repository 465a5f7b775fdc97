import { partitionFindings } from '../../check/result.js';
import type { Outcome } from '../../report/outcome.js';
import { touchedFolders } from '../../tasks/changes.js';
import type { Api } from '../github/api.js';
import { withRetries } from '../github/network.js';
import type { Log } from './log.js';
import { tryWrite } from './writes.js';

interface CommentNode {
  fullDatabaseId: string | null;
  body: string;
  viewerDidAuthor: boolean;
}

const MARKER = '<!-- continuation-guard -->';
export const LONGEST_COMMENT = 65_000;

/** Keeps one comment up to date. Anyone can paste the marker, so the author must be ours too. */
export async function updateComment(
  api: Api,
  log: Log,
  pullRequest: number,
  text: string,
  mayCreate: boolean,
): Promise<void> {
  const body = `${MARKER}\n\n${text}`;
  // A write whose answer was lost may have been made, so each try looks again first.
  const upsert = async (): Promise<void> => {
    const comments = await api.pullList<CommentNode>(pullRequest, 'comments', 'fullDatabaseId body viewerDidAuthor');
    const ours = comments.find((comment) => comment.viewerDidAuthor && comment.body.startsWith(MARKER));
    if (ours && ours.body.trim() !== body.trim()) {
      await api.rest('PATCH /issues/comments/{comment_id}', { comment_id: ours.fullDatabaseId, body }, { once: true });
    } else if (!ours && mayCreate) {
      await api.rest('POST /issues/{issue_number}/comments', { issue_number: pullRequest, body }, { once: true });
    }
  };
  await tryWrite(log, 'The comment', 'pull-requests: write', () => withRetries(upsert));
}

/** Whether there is enough to say to create a comment. One that exists is always kept up to date. */
export function isWorthSaying({ check, review, failOn }: Outcome): boolean {
  return (
    touchedFolders(check.changes).size > 0 ||
    partitionFindings(check, failOn).shown.length > 0 ||
    review.cause !== undefined ||
    review.approvals.some(({ state }) => state !== 'fresh')
  );
}
