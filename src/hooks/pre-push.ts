import { GuardError } from '../base/guard-error.js';
import { checkTree } from '../check/check-tree.js';
import { isCommitId, isZeroId } from '../git/ids.js';
import { commitsTouching, latestOf, peelToCommits, unpublishedCommits } from '../git/published.js';
import type { Repository } from '../git/repository.js';
import { CommitTree } from '../git/trees.js';
import { versionsIn } from '../git/versions.js';
import type { Finding } from '../rules/registry.js';
import { RECORD_PATHSPECS, SIDECAR_PATHSPECS } from '../tasks/paths.js';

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

/** What a commit would publish. Commits that differ only in code have the same source, and share its check. */
interface Publication {
  /** The latest unpublished commit that can have changed a record. It is undefined if there is none. */
  source: string | undefined;
  /** The published commits that the unpublished ones build on. */
  bases: ReadonlySet<string>;
}

/**
 * Checks what a push would publish for the first time: the sidecars that each tip changes, and the earlier versions
 * for credentials. The history is read once, so an earlier version is reported under the first ref that has it.
 */
export async function checkPush(repo: Repository, updates: readonly Update[]): Promise<Map<string, Finding[]>> {
  const results = new Map<string, Finding[]>();
  const pushed = updates.filter(({ local }) => !isZeroId(local));
  if (pushed.length === 0) return results;
  const locals = pushed.map(({ local }) => local);
  const remoteTips = updates.map(({ remote }) => remote).filter((id) => !isZeroId(id));
  const [tips, parentsOf] = await Promise.all([
    peelToCommits(repo, locals),
    unpublishedCommits(repo, locals, remoteTips),
  ]);
  const commits = [...parentsOf.keys()];
  const [touching, versions] = await Promise.all([
    commitsTouching(repo, commits, RECORD_PATHSPECS),
    versionsIn(repo, commits, SIDECAR_PATHSPECS),
  ]);
  const publications = publicationsOf(parentsOf, touching);

  const unsearched = new Map(parentsOf);
  const [bySource, byTip] = [new Map<string, Finding[]>(), new Map<string, Finding[]>()];
  // One check runs at a time, which bounds the number of processes.
  for (const { ref, local } of pushed) {
    const tip = tips.get(local) ?? '';
    const { source, bases = [] } = publications.get(tip) ?? {};
    if (!source) continue;
    const shared = bySource.get(source) ?? byTip.get(tip);
    if (shared) {
      results.set(ref, shared);
      continue;
    }
    const history = takeAncestors(unsearched, tip);
    const { findings, sidecars } = await checkTree(new CommitTree(repo, tip), {
      parents: await latestOf(repo, [...bases]),
      earlierVersions: versions.filter(({ commit }) => history.has(commit)),
      onlyChanged: true,
    });
    // A completed run is held against the code, so its result is true of this tip alone.
    if (sidecars.some(({ executionState }) => executionState === 'completed')) byTip.set(tip, findings);
    else bySource.set(source, findings);
    results.set(ref, findings);
  }
  return results;
}

/** `parentsOf` must list parents before their children. */
function publicationsOf(
  parentsOf: ReadonlyMap<string, readonly string[]>,
  touching: ReadonlySet<string>,
): Map<string, Publication> {
  const publications = new Map<string, Publication>();
  for (const [commit, parents] of parentsOf) {
    const earlier = parents.map((id) => publications.get(id) ?? { source: undefined, bases: new Set([id]) });
    const sources = new Set(earlier.flatMap(({ source }) => source ?? []));
    const [inherited] = sources;
    publications.set(commit, {
      source: touching.has(commit) || sources.size > 1 ? commit : inherited,
      bases:
        earlier.length === 1 && earlier[0] ? earlier[0].bases : new Set(earlier.flatMap(({ bases }) => [...bases])),
    });
  }
  return publications;
}

/** Removes a commit and its ancestors from the graph, and returns those that were in it. */
function takeAncestors(graph: Map<string, readonly string[]>, tip: string): Set<string> {
  const taken = new Set(graph.has(tip) ? [tip] : []);
  for (const commit of taken) {
    for (const parent of graph.get(commit) ?? []) if (graph.has(parent)) taken.add(parent);
    graph.delete(commit);
  }
  return taken;
}
