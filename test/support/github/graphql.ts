import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

// Required, not imported: the package's two builds do not accept each other's schemas.
const require = createRequire(import.meta.url);
const { buildClientSchema, graphql } = require('graphql');

const published = join(import.meta.dirname, '../../../node_modules/@octokit/graphql-schema/schema.json');
const schema = buildClientSchema(JSON.parse(readFileSync(published, 'utf8')));

function connection(nodes, { first, after }) {
  if (!(first >= 1 && first <= 100)) throw new Error('"first" must be from 1 to 100.');
  const start = Number(after ?? 0);
  const page = nodes.slice(start, start + first);
  return {
    nodes: page,
    pageInfo: {
      hasNextPage: start + first < nodes.length,
      endCursor: page.length ? String(start + page.length) : null,
    },
  };
}

const refTo = (oid) => oid && { target: { __typename: 'Commit', oid } };
const constantCase = (name) => name.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase();

/** Git is asked about each commit once, since the stand-in's own time counts in the benchmark. */
const commits = new Map();

function commitOf(hub, { oid }) {
  if (!commits.has(oid)) commits.set(oid, hub.repo.tryGit('show', '--no-patch', '--format=%cI %P', oid).stdout.trim());
  const [committedDate, ...parents] = (commits.get(oid) || '2020-01-01T00:00:00Z').split(' ');
  return {
    oid,
    committedDate,
    parents: (page) =>
      connection(
        parents.map((parent) => ({ oid: parent })),
        page,
      ),
  };
}

function pullOf(hub, pull) {
  const withCommit = (review) => review && { ...review, commit: review.commit && commitOf(hub, review.commit) };
  return {
    number: pull.number,
    state: pull.state,
    headRefOid: () => pull.staleHead ?? hub.tip(pull.headBranch),
    headRef: () => (pull.headRepository.startsWith('private/') ? null : refTo(hub.tip(pull.headBranch))),
    headRefName: pull.headBranch,
    headRepository: pull.headRepository && { nameWithOwner: pull.headRepository },
    baseRefName: pull.baseBranch,
    baseRef: () => refTo(hub.tip(pull.baseBranch)),
    reviews: (page) => connection(pull.reviews.map(withCommit), page),
    comments: (page) => connection(pull.comments, page),
    timelineItems: ({ itemTypes, ...page }) =>
      connection(
        pull.events.filter(({ __typename }) => itemTypes.includes(constantCase(__typename))),
        page,
      ),
  };
}

/** Executes a query against GitHub's published schema, so one that does not fit it is refused. */
export function execute(hub, { query, variables }) {
  const repository = {
    pullRequest({ number }) {
      const pull = hub.pulls.find((one) => one.number === number);
      if (!pull) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
      return pullOf(hub, pull);
    },
    pullRequests: ({ states, ...page }) =>
      connection(
        hub.pulls.filter(({ state }) => states.includes(state)).map((pull) => pullOf(hub, pull)),
        page,
      ),
    ref: ({ qualifiedName }) => refTo(hub.tip(qualifiedName.replace('refs/heads/', ''))),
  };
  return graphql({ schema, source: query, variableValues: variables, rootValue: { repository } });
}
