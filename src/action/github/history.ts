import { GuardError, messageOf } from '../../base/guard-error.js';
import { shortId } from '../../base/phrases.js';
import type { History } from '../../git/history.js';
import type { Api } from './api.js';

interface ComparePage {
  merge_base_commit: { sha: string };
  total_commits: number;
  commits: { sha: string; parents: { sha: string }[] }[];
}

/** The commits that a branch has and its base lacks, oldest first, each with its parents. */
export type OwnCommits = Map<string, string[]>;

const PAGE_SIZE = 100;

/** Answers questions about ancestry from GitHub's compare endpoint, so that no history has to be fetched. */
export class RemoteHistory implements History {
  readonly #pages = new Map<string, Promise<ComparePage>>();

  constructor(private readonly api: Api) {}

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.mergeBase(older, newer).catch(ignoreUnrelated)) === older;
  }

  /** Returns one merge base. `base` may be a branch's name. */
  async mergeBase(base: string, commit: string): Promise<string> {
    return (await this.#page(base, commit, 1)).merge_base_commit.sha;
  }

  async ownCommits(base: string, commit: string): Promise<OwnCommits> {
    const { total_commits: total } = await this.#page(base, commit, 1);
    const own: OwnCommits = new Map();
    for (let number = 1; own.size < total; number++) {
      const known = own.size;
      for (const { sha, parents } of (await this.#page(base, commit, number)).commits) {
        own.set(
          sha,
          parents.map((parent) => parent.sha),
        );
      }
      if (own.size === known)
        throw new GuardError("GitHub cut off the list of the branch's commits. Squash some of them.");
    }
    return own;
  }

  /** The endpoint names one merge base. Any other is a parent of a commit of the branch, and no ancestor of one. */
  async mergeBases(base: string, commit: string): Promise<string[]> {
    const [named, own] = await Promise.all([this.mergeBase(base, commit), this.ownCommits(base, commit)]);
    const parents = [...new Set([...own.values()].flat())].filter((id) => !own.has(id));
    const others = await this.#notBehind(named, parents);
    const survivors = await Promise.all(others.map(async (tip) => [tip, ...(await this.#notBehind(tip, others))]));
    return [named, ...others.filter((id) => survivors.every((kept) => kept.includes(id)))];
  }

  /** Keeps the commits that are neither `tip` nor its ancestors. It needs the fewest requests with the oldest first. */
  async #notBehind(tip: string, commits: readonly string[]): Promise<string[]> {
    const behind = new Set([tip]);
    const rest: string[] = [];
    for (const commit of commits) {
      if (behind.has(commit)) continue;
      if (!(await this.isAncestor(commit, tip))) rest.push(commit);
      // That answer also lists other ancestors of the tip, so a branch's many merges need not cost a request each.
      else for (const { sha } of (await this.#page(commit, tip, 1)).commits) behind.add(sha);
    }
    return rest;
  }

  #page(base: string, commit: string, page: number): Promise<ComparePage> {
    const basehead = `${base}...${commit}`;
    const key = `${basehead} ${page}`;
    const answer =
      this.#pages.get(key) ??
      this.api
        .rest<ComparePage>('GET /compare/{basehead}', { basehead, per_page: PAGE_SIZE, page }, { isComplete })
        .catch((error: unknown) => {
          throw new GuardError(`${shortId(base)} could not be compared with ${shortId(commit)}. ${messageOf(error)}`);
        });
    this.#pages.set(key, answer);
    return answer;
  }
}

function isComplete(page: Partial<ComparePage>): boolean {
  return !!page.merge_base_commit?.sha && Number.isInteger(page.total_commits) && Array.isArray(page.commits);
}

/** GitHub answers 404 for two commits that share no history. */
function ignoreUnrelated(error: unknown): undefined {
  if (/no common ancestor/i.test(messageOf(error))) return undefined;
  throw error;
}
