import { messageOf } from '../../base/guard-error.js';
import { checkTree } from '../../check/check-tree.js';
import type { ScratchClone } from '../../git/scratch-clone.js';
import { CommitTree } from '../../git/trees.js';
import { type Version, versionsIn } from '../../git/versions.js';
import { compareCommits } from '../../review/commits.js';
import { commitsOf } from '../../review/lineage.js';
import { SIDECAR_PATHSPECS } from '../../tasks/paths.js';
import { type Compared, comparisonKey, type Facts, type TargetFacts } from '../facts.js';
import type { Api } from '../github/api.js';
import { RemoteHistory } from '../github/history.js';
import type { Pull } from '../github/pulls.js';
import { type RunTarget, readOtherPulls } from '../github/target.js';
import type { Inputs } from '../inputs.js';
import { commitsOfEvent } from './event.js';
import { prefetchRecords } from './prefetch.js';
import { commitsOfPull } from './pull.js';
import { FirstFailure, type Session, type TargetCommits } from './session.js';

/** Reads all that `decide` needs, and writes nothing. It throws only if the head cannot be fetched or checked. */
export async function collect(api: Api, clone: ScratchClone, target: RunTarget, inputs: Inputs): Promise<Facts> {
  const session = { api, clone, history: new RemoteHistory(api) };
  const failure = new FirstFailure(target.kind === 'pull' ? target.pull.failure : undefined);
  const sharesStatus = target.kind === 'pull' && inputs.reviewStatus !== 'off';
  const otherPulls = (sharesStatus && (await failure.tolerate(readOtherPulls(api, target.pull)))) || [];
  const own = await collectTarget(session, target, inputs, failure);

  const others: Facts['others'] = [];
  for (const pull of otherPulls) {
    const other: RunTarget = { kind: 'pull', pull, head: pull.head };
    // A `reviewed-ref` speaks only of the run's own pull request.
    const facts = collectTarget(session, other, { ...inputs, reviewedRef: undefined }, new FirstFailure());
    others.push(await facts.catch((error: unknown) => ({ target: other, failure: messageOf(error) })));
  }
  return { own, others };
}

/** Lists the pull requests that have come to share the head, or changed their base, since the facts were collected. */
export async function lateArrivals(api: Api, { own, others }: Facts): Promise<Pull[]> {
  if (own.target.kind !== 'pull') return [];
  const keyOf = ({ number, head, baseBranch }: Pull): string => `${number} ${head} ${baseBranch}`;
  const judged = others.map(({ target }) => target.kind === 'pull' && keyOf(target.pull));
  return (await readOtherPulls(api, own.target.pull)).filter((pull) => !judged.includes(keyOf(pull)));
}

async function collectTarget(
  session: Session,
  target: RunTarget,
  inputs: Inputs,
  failure: FirstFailure,
): Promise<TargetFacts> {
  const { clone } = session;
  const commits = await (target.kind === 'pull'
    ? commitsOfPull(session, target.pull, inputs.reviewedRef, failure)
    : commitsOfEvent(session, target, inputs.reviewedRef, failure));
  const { head, source, baselines } = commits;
  const fetched = (...ids: (string | undefined)[]): string[] => ids.filter((id): id is string => !!id && clone.has(id));
  const lineages = commits.lineages.filter((lineage) => commitsOf(lineage).every((id) => clone.has(id)));

  const tree = new CommitTree(clone.repo, head);
  const parents = fetched(commits.comparisonCommit, commits.mergedIn);
  const earlierVersions = (await failure.tolerate(versionsInBranch(session, commits))) ?? [];
  // After a failure here, each stage asks again for what it needs.
  await prefetchRecords(tree, [...parents, ...lineages.map(({ reviewed }) => reviewed)], earlierVersions).catch(
    () => {},
  );
  const [baseTip] = fetched(commits.baseTip);
  const includesOtherWork = target.kind === 'merge-group' || (target.kind === 'push' && target.isToDefaultBranch);
  const check = await checkTree(tree, {
    parents,
    baseTip,
    earlierVersions,
    audit: inputs.audit,
    isFullReport: true,
    includesOtherWork,
  });

  const knownValid = new Set(check.sidecars.filter(({ status }) => status === 'valid').map(({ path }) => path));
  const comparisons = new Map<string, Compared>();
  for (const lineage of lineages) {
    const result = await failure.tolerate(
      compareCommits({ tree, catalog: check.catalog, knownValid }, lineage, inputs.tasks),
    );
    if (result) comparisons.set(comparisonKey(lineage), { ...result, lineage });
  }
  return { target: { ...target, head }, source, baselines, check, comparisons, failure: failure.message };
}

/** Lists the versions of sidecars in a pull request's commits. */
async function versionsInBranch({ clone }: Session, { head, baseTip, ownCommits }: TargetCommits): Promise<Version[]> {
  if (!baseTip) return [];
  const withParents = Array.from(ownCommits ?? [], (ids) => ids.flat());
  const areFetched = ownCommits && withParents.flat().every((id) => clone.has(id));
  // The search for credentials must not depend on the API, so Git lists the commits if the API could not.
  const commits = areFetched ? withParents.map((ids) => ids.join(' ')) : await clone.fetchOwnCommits(head, baseTip);
  return versionsIn(clone.repo, commits, SIDECAR_PATHSPECS);
}
