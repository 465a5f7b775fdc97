import { GuardError } from '../base/guard-error.js';
import { checkTree } from '../check/check-tree.js';
import { forkPoint, LocalHistory } from '../git/history.js';
import { isCommitId, isZeroId } from '../git/ids.js';
import { pushedCommit, unpublishedCommits } from '../git/published.js';
import type { Repository } from '../git/repository.js';
import { CommitTree } from '../git/trees.js';
import { versionsIn } from '../git/versions.js';
import type { Finding } from '../rules/registry.js';
import { SIDECAR_PATHSPECS } from '../tasks/paths.js';

/** One ref that a push would move. */
export interface Update {
  ref: string;
  local: string;
  remote: string;
}

/** Reads what Git gives pre-push: a line for each ref, with local name, local ID, remote name and remote ID. */
export function parseUpdates(text: string): Update[] {
  return text.split(/\r?\n/).flatMap((line, index) => {
    if (line.trim() === '') return [];
    // The local name is whatever the user typed, spaces included.
    const [local = '', ref = '', remote = ''] = line.split(' ').slice(1).slice(-3);
    if (isCommitId(local) && isCommitId(remote)) return { ref, local, remote };
    throw new GuardError(
      `Line ${index + 1} of stdin is not what Git gives a pre-push hook. Pass its stdin on unchanged.`,
    );
  });
}

/** The findings of each pushed ref: in its tip's changed sidecars, and secrets in the versions before. */
export async function checkPush(
  repo: Repository,
  remote: string,
  updates: readonly Update[],
): Promise<Map<string, Finding[]>> {
  const pushed = updates.filter(({ local }) => !isZeroId(local));
  // A tip that someone else pushed, and that was never fetched, is not here.
  const previous = await Promise.all(
    pushed.map((update) => (isZeroId(update.remote) ? undefined : repo.findCommit(update.remote))),
  );
  const results = new Map<string, Finding[]>();
  for (const [index, { ref, local }] of pushed.entries()) {
    const tip = await pushedCommit(repo, local);
    if (!tip) continue;
    const remoteTips = previous.filter((id) => id !== undefined);
    const [earlierVersions, parents] = await Promise.all([
      unpublishedCommits(repo, tip, remote, remoteTips).then((commits) => versionsIn(repo, commits, SIDECAR_PATHSPECS)),
      comparisonCommits(repo, remote, tip, previous[index]),
    ]);
    const { findings } = await checkTree(new CommitTree(repo, tip), { parents, earlierVersions, onlyChanged: true });
    results.set(ref, findings);
  }
  return results;
}

/** What the branch has since taken in from the default one is not its own change, as in any merge. */
async function comparisonCommits(
  repo: Repository,
  remote: string,
  tip: string,
  previous: string | undefined,
): Promise<string[]> {
  const fork = await leftDefaultBranch(repo, remote, tip);
  if (!previous) return fork ? [fork] : [];
  const hasTakenIn =
    fork && fork !== tip && fork !== previous && !(await new LocalHistory(repo).isAncestor(fork, previous));
  return hasTakenIn ? [previous, fork] : [previous];
}

async function leftDefaultBranch(repo: Repository, remote: string, tip: string): Promise<string | undefined> {
  // Only a clone records the remote's HEAD.
  const tips = await Promise.all(
    ['HEAD', 'main', 'master'].map((name) => repo.findCommit(`refs/remotes/${remote}/${name}`)),
  );
  const base = tips.find(Boolean);
  return base && forkPoint(repo, base, tip);
}
