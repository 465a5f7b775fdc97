import { context, getOctokit } from '@actions/github';
import { paginateGraphQL, type paginateGraphQLInterface } from '@octokit/plugin-paginate-graphql';
import type { EndpointDefaults, OctokitResponse } from '@octokit/types';
import { GuardError } from '../../base/guard-error.js';
import { httpError, INCOMPLETE, takeGraphqlError } from './api-errors.js';
import { IDLE_TIMEOUT_MS, TransientError, withRetries } from './network.js';

export interface RequestOptions<T> {
  /** An answer that fails this test was cut off, and is asked for again. */
  isComplete?(data: Partial<T>): boolean;
  /** The request is sent only once, for a write that must not be repeated blindly. */
  once?: boolean;
}

/** A GraphQL list, which a query must select with `first: 100, after: $cursor` and `PAGE_INFO`. */
export type Connection<T> = { nodes: (T | null)[] | null } | null | undefined;

type HookOptions = Required<EndpointDefaults>;
type Response = OctokitResponse<unknown>;

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export function repositoryUrl(): string {
  const { owner, repo } = context.repo;
  return `${context.serverUrl.replace(/\/+$/, '')}/${owner}/${repo}`;
}

/** GitHub's API for this repository. Each request gets three tries, and a partial answer is a failure. */
export class Api {
  readonly #octokit: ReturnType<typeof getOctokit> & paginateGraphQLInterface;

  constructor(token: string) {
    this.#octokit = getOctokit(token, {}, paginateGraphQL) as ReturnType<typeof getOctokit> & paginateGraphQLInterface;
    this.#octokit.hook.wrap('request', sendWithRetries);
  }

  /** `route` is a method and a path below the repository's, such as `POST /statuses/{sha}`. */
  async rest<T>(route: string, parameters: object, request: RequestOptions<T> = {}): Promise<T> {
    return (await this.#octokit.request(inRepository(route), { ...context.repo, ...parameters, request })).data;
  }

  /** Yields the pages of a list. `owner` and `repo` among the parameters name another repository. */
  async *restPages<T>(route: string, parameters: object): AsyncGenerator<T[]> {
    const all = { ...context.repo, per_page: 100, ...parameters };
    for await (const { data } of this.#octokit.paginate.iterator(inRepository(route), all)) {
      if (!Array.isArray(data)) throw new GuardError(INCOMPLETE);
      yield data as T[];
    }
  }

  /** Queries fields of the repository. */
  async repository<T>(fields: string): Promise<T> {
    return unwrap(await this.#octokit.graphql(queryFor(fields), context.repo));
  }

  /** Returns every node of the one list among the fields. `pick` finds that list in the repository. */
  async list<Repository, Node>(fields: string, pick: (repository: Repository) => Connection<Node>): Promise<Node[]> {
    const answer = await this.#octokit.graphql.paginate(queryFor(fields, ', $cursor: String'), context.repo);
    const nodes = pick(unwrap(answer))?.nodes;
    if (!nodes || nodes.includes(null)) throw new GuardError(INCOMPLETE);
    return nodes as Node[];
  }

  /** Returns every node of one of a pull request's lists. */
  pullList<Node>(number: number, list: string, fields: string, filter = ''): Promise<Node[]> {
    return this.list<{ pullRequest: Record<string, Connection<Node>> | null }, Node>(
      `pullRequest(number: ${number}) { ${list}(first: 100, after: $cursor ${filter}) { nodes { ${fields} } ${PAGE_INFO} } }`,
      ({ pullRequest }) => pullRequest?.[list],
    );
  }
}

/**
 * Gives every request, and so every page of a list, the same retries as Git's fetches. Octokit's throttling plugin
 * would leave a second between any two GraphQL queries, and its retry plugin ignores `retry-after`.
 */
function sendWithRetries(
  send: (options: HookOptions) => Promise<Response> | Response,
  options: HookOptions,
): Promise<Response> {
  const { isComplete, once } = options.request as RequestOptions<unknown>;
  const isGraphql = 'query' in options;
  // Octokit would derive this URL from the REST one, but the runner gives each by itself.
  if (isGraphql) options.url = context.graphqlUrl;
  const attempt = async (): Promise<Response> => {
    const signal = AbortSignal.timeout(IDLE_TIMEOUT_MS);
    options.request.signal = signal;
    const response = await Promise.resolve(send(options)).catch((error: unknown) => {
      throw signal.aborted ? new TransientError("GitHub's API timed out. Run the job again.") : httpError(error);
    });
    const error = isGraphql ? takeGraphqlError(response.data, response.headers) : undefined;
    if (error) throw error;
    // Octokit gives an empty string for a body that was cut off, and its paging would take that for an empty list.
    const hasBody = options.method !== 'GET' || (typeof response.data === 'object' && response.data !== null);
    if (!hasBody || isComplete?.(response.data as object) === false) throw new TransientError(INCOMPLETE);
    return response;
  };
  return once ? attempt() : withRetries(attempt);
}

function inRepository(route: string): string {
  return route.replace(' ', ' /repos/{owner}/{repo}');
}

function queryFor(fields: string, variables = ''): string {
  return `query($owner: String!, $repo: String!${variables}) { repository(owner: $owner, name: $repo) { ${fields} } }`;
}

function unwrap<T>(answer: unknown): T {
  const { repository } = answer as { repository?: T | null };
  if (!repository) throw new GuardError(INCOMPLETE);
  return repository;
}
