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

/** Executes a query against GitHub's published schema, so one that does not fit it is refused. */
export function execute(hub, { query, variables }) {
  const pullRequest = ({ number }) => {
    if (number !== hub.number) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
    return {
      headRefOid: () => hub.tip(hub.headBranch),
      baseRef: () => refTo(hub.tip(hub.baseBranch)),
      reviews: (page) => connection(hub.reviews, page),
      comments: (page) => connection(hub.comments, page),
      timelineItems: ({ itemTypes, ...page }) =>
        connection(
          hub.events.filter(({ __typename }) => itemTypes.includes(constantCase(__typename))),
          page,
        ),
    };
  };
  return graphql({ schema, source: query, variableValues: variables, rootValue: { repository: { pullRequest } } });
}
