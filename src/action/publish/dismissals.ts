import { plural, series } from '../../base/phrases.js';
import { escaped, printable } from '../../report/printable.js';
import { type Judged, outOfDate, type Review } from '../../review/review.js';
import type { Api } from '../github/api.js';
import type { Log } from './log.js';
import { tryWrite } from './writes.js';

const FILES_NAMED = 5;

/** Dismisses the approvals that are out of date, and marks those that it could. In doubt it dismisses none. */
export async function dismissStale(api: Api, log: Log, pullRequest: number, review: Review): Promise<void> {
  for (const judged of review.cause ? [] : outOfDate(review)) {
    judged.dismissed = await tryWrite(log, 'The dismissal of an approval', 'pull-requests: write', () =>
      api.rest('PUT /pulls/{pull_number}/reviews/{review_id}/dismissals', {
        pull_number: pullRequest,
        review_id: judged.approval?.id,
        message: whatChanged(judged),
      }),
    );
  }
}

function whatChanged({ boundary }: Judged): string {
  if (!boundary) return 'The base branch was changed after this approval.';
  const files = boundary.filesToReview;
  if (files.length === 0) return 'The branch was updated from its base after this approval.';
  const named = files.slice(0, FILES_NAMED).map((path) => `\`${printable(path).replace(/[`<]/g, escaped)}\``);
  const rest = files.length > FILES_NAMED ? [plural(files.length - FILES_NAMED, 'more file')] : [];
  return `Changed since this approval: ${series([...named, ...rest])}.`;
}
