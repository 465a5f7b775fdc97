import { type Finding, finding, wholeFile } from './finding.js';
import { forkPoint } from './git/history.js';
import { unpublishedVersions, type Version } from './git/published.js';
import { isCommitId, isZeroId, type Repository } from './git/repository.js';
import { CommitTree } from './git/trees.js';
import { GuardError } from './guard-error.js';
import { inspect } from './inspect.js';
import type { Inspection } from './inspection.js';
import type { Inventory } from './inventory.js';
import { shortId } from './phrases.js';
import { levelOf } from './rules/levels.js';
import { withSecrets } from './rules/secret.js';
import { outOfPlace } from './sidecar/layout.js';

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
    const versions = await unpublishedVersions(
      repo,
      tip,
      remote,
      previous.filter((id) => id !== undefined),
    );
    const inspection = await inspect(new CommitTree(repo, tip), {
      parents: [previous[index] ?? (await leftDefaultBranch(repo, remote, tip))],
      onlyChanged: true,
      alsoAbout: versions.map(({ entry }) => entry),
    });
    results.set(ref, [...inspection.findings, ...(await earlierSecrets(inspection, versions))]);
  }
  return results;
}

/** Undefined for a tag of a blob or a tree. An object that is not there at all is an error. */
async function pushedCommit(repo: Repository, id: string): Promise<string | undefined> {
  const commit = await repo.findCommit(id);
  if (!commit) await repo.git.run(['cat-file', '-t', id]);
  return commit;
}

async function leftDefaultBranch(repo: Repository, remote: string, tip: string): Promise<string | undefined> {
  // Only a clone records the remote's HEAD.
  for (const name of ['HEAD', 'main', 'master']) {
    const base = await repo.findCommit(`refs/remotes/${remote}/${name}`);
    if (base) return forkPoint(repo, base, tip);
  }
  return undefined;
}

async function earlierSecrets({ inventory, sidecars }: Inspection, versions: readonly Version[]): Promise<Finding[]> {
  const level = levelOf('secret', inventory.config.rules);
  if (!level) return [];
  const commits = new Map(
    unscanned(inventory, sidecars, versions).map(({ commit, entry }) => [outOfPlace(entry), commit]),
  );
  const findings: Finding[] = [];
  for await (const [reading, problems] of withSecrets(
    inventory.read([...commits.keys()]),
    ({ verdict }) => verdict?.source,
  )) {
    const { candidate, verdict } = reading;
    const where = `In commit ${shortId(commits.get(candidate) as string)}`;
    for (const problem of problems) {
      const message = `${where}, ${problem.message} A later commit does not hide it: rewrite that one.`;
      findings.push(finding('secret', candidate.entry.path, { ...problem, message }, level));
    }
    if (verdict && !verdict.source) {
      const problem = wholeFile(`${where}, this file is too large to search for credentials. Look at it yourself.`);
      findings.push(finding('secret', candidate.entry.path, problem, 'warning'));
    }
  }
  return findings;
}

function unscanned(inventory: Inventory, sidecars: Inspection['sidecars'], versions: readonly Version[]): Version[] {
  const judged = new Set(sidecars.map(({ path }) => path));
  const atTip = new Map(inventory.candidates.map(({ entry }) => [entry.path, entry.id]));
  return versions.filter(
    ({ entry: { path, id } }) =>
      /(?:^|\/)continuation\.json$/i.test(path) &&
      !(judged.has(path) && atTip.get(path) === id) &&
      !inventory.config.excludes(path) &&
      !inventory.forbids(path),
  );
}
