import { context, getOctokit } from '@actions/github';
import { GuardError, messageOf } from '../../base/guard-error.js';
import { PATIENCE_MS, retrying, Transient } from './network.js';

/** GitHub said no to this token. */
export class Refused extends GuardError {}

type Headers = Record<string, string | number | undefined>;

interface Answer {
  data: unknown;
  headers: Headers;
}

interface GraphqlBody<T> {
  data?: { repository?: { pullRequest?: T | null } | null } | null;
  errors?: { type?: string; message: string }[];
}

interface Page<T> {
  nodes: (T | null)[] | null;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

const LONGEST_QUOTE = 160;
const CUT_OFF = "GitHub's answer was incomplete. Run the job again.";

/** GitHub's API for this repository. Each call is tried three times, and a partial answer is a failure. */
export class Api {
  readonly #octokit: ReturnType<typeof getOctokit>;

  constructor(token: string) {
    this.#octokit = getOctokit(token);
  }

  /** `route` is a method and a path below the repository's, such as `POST /statuses/{sha}`. */
  rest<T>(route: string, parameters: object, isWhole: (data: Partial<T>) => boolean = () => true): Promise<T> {
    return retrying(async () => {
      const data = (await this.restOnce(route, parameters)) as Partial<T> | undefined;
      if (!isWhole(data ?? {})) throw new Transient(CUT_OFF);
      return data as T;
    });
  }

  /** For a write that must not be repeated blindly. */
  async restOnce(route: string, parameters: object): Promise<unknown> {
    return (await this.#send(route.replace(' ', ' /repos/{owner}/{repo}'), { ...context.repo, ...parameters })).data;
  }

  /** Fields of a pull request. If they use `$after`, `after` must be given, if only as null. */
  pull<T>(number: number, fields: string, after?: string | null): Promise<T> {
    const query = `query($owner: String!, $repo: String!, $number: Int!${after === undefined ? '' : ', $after: String'}) {
      repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${fields} } }
    }`;
    const variables = { ...context.repo, number, after };
    return retrying(async () => {
      const { data, headers } = await this.#send('POST /graphql', { url: context.graphqlUrl, query, variables });
      const body = (data ?? {}) as GraphqlBody<T>;
      const [error] = body.errors ?? [];
      if (error?.type === 'RATE_LIMITED') throw rateLimited(headers);
      if (error?.type === 'FORBIDDEN')
        throw new Refused('GitHub refused to show the pull request. Give the job pull-requests: read.');
      if (error)
        throw new (error.type ? GuardError : Transient)(`GitHub answered: ${error.message.slice(0, LONGEST_QUOTE)}`);
      const pull = body.data?.repository?.pullRequest;
      if (!pull) throw new Transient(CUT_OFF);
      return pull;
    });
  }

  /** Every node of one of a pull request's lists. */
  async pullList<T>(number: number, list: string, fields: string, filter = ''): Promise<T[]> {
    const selection = `${list}(first: 100, after: $after ${filter}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;
    const all: T[] = [];
    for (let after: string | null = null; ; ) {
      const page: Page<T> | null | undefined = (
        await this.pull<Record<string, Page<T> | null>>(number, selection, after)
      )[list];
      if (!page?.nodes || page.nodes.includes(null)) throw new GuardError(CUT_OFF);
      all.push(...(page.nodes as T[]));
      const { hasNextPage, endCursor }: Page<T>['pageInfo'] = page.pageInfo;
      if (!hasNextPage) return all;
      if (!endCursor || endCursor === after) throw new GuardError(CUT_OFF);
      after = endCursor;
    }
  }

  async #send(route: string, parameters: object): Promise<Answer> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      return await this.#octokit.request(route, { ...parameters, request: { signal } });
    } catch (error) {
      throw signal.aborted ? new Transient("GitHub's API timed out. Run the job again.") : classify(error);
    }
  }
}

function classify(error: unknown): GuardError {
  const { response } = error as { response?: { status: number; headers: Headers } };
  const said = messageOf(error).slice(0, LONGEST_QUOTE);
  if (!response) return new Transient(`GitHub's API could not be reached: ${said}`);
  const { status, headers } = response;
  // A rate limit answers 403 too, so that alone does not mean a missing permission.
  const isLimit =
    headers['retry-after'] !== undefined || headers['x-ratelimit-remaining'] === '0' || /rate limit/i.test(said);
  if (status === 429 || (status === 403 && isLimit)) return rateLimited(headers);
  const message = `GitHub's API answered ${status}: ${said}`;
  if (status >= 500) return new Transient(message, 1000 * (Number(headers['retry-after']) || 0));
  return status === 422 ? new GuardError(message) : new Refused(message);
}

function rateLimited(headers: Headers): Transient {
  const untilReset =
    headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) - Date.now() / 1000 : 0;
  const seconds = Number(headers['retry-after'] ?? untilReset) || 0;
  return new Transient("GitHub's rate limit was reached. Run the job again later.", 1000 * Math.max(0, seconds));
}
