import { plural, series } from '../../base/phrases.js';
import { BASE_MOVES } from '../../report/advice.js';
import { escaped, printable } from '../../report/printable.js';
import type { Assessment } from '../../review/assessment.js';
import type { Api } from '../github/api.js';
import type { Log } from './log.js';
import { tryWrite } from './writes.js';

const FILES_NAMED = 5;

/** Dismisses approvals, each with what has changed since, and returns the IDs of those that GitHub let it dismiss. */
export async function dismissApprovals(
  api: Api,
  log: Log,
  pullRequest: number,
  approvals: readonly Assessment[],
): Promise<Set<string>> {
  const dismissed = new Set<string>();
  for (const assessment of approvals) {
    const id = assessment.approval?.id as string;
    const parameters = { pull_number: pullRequest, review_id: id, message: whatChanged(assessment) };
    const send = (): Promise<unknown> =>
      api.rest('PUT /pulls/{pull_number}/reviews/{review_id}/dismissals', parameters);
    const error = await tryWrite(log, 'The dismissal of an approval', 'pull-requests: write', send);
    if (!error) dismissed.add(id);
  }
  return dismissed;
}

function whatChanged({ boundary, baseMove, isGuess }: Assessment): string {
  if (!boundary) return 'The base branch was changed after this approval.';
  if (isGuess) return 'A later push hid which commit this approval was for.';
  const files = boundary.filesToReview;
  if (files.length === 0) return `After this approval, ${BASE_MOVES[baseMove ?? 'forward']}.`;
  const named = files.slice(0, FILES_NAMED).map((path) => `\`${printable(path).replace(/[`<]/g, escaped)}\``);
  const rest = files.length > FILES_NAMED ? [plural(files.length - FILES_NAMED, 'more file')] : [];
  return `Changed since this approval: ${series([...named, ...rest])}.`;
}
