import type { Outcome } from '../../report/summary.js';
import { touchedFolders } from '../../tasks/changes.js';
import type { Api } from '../github/api.js';
import { retrying } from '../github/network.js';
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
      await api.restOnce('PATCH /issues/comments/{comment_id}', { comment_id: ours.fullDatabaseId, body });
    } else if (!ours && mayCreate) {
      await api.restOnce('POST /issues/{issue_number}/comments', { issue_number: pullRequest, body });
    }
  };
  await tryWrite(log, 'The comment', 'pull-requests: write', () => retrying(upsert));
}

export function isWorthSaying({ inspection, review }: Outcome): boolean {
  return (
    touchedFolders(inspection.changes).size > 0 ||
    inspection.findings.length > 0 ||
    review.cause !== undefined ||
    review.approvals.some(({ state }) => state !== 'fresh')
  );
}
