import { GuardError, messageOf } from '../../base/guard-error.js';
import { shortId } from '../../base/phrases.js';
import type { History } from '../../git/history.js';
import type { Api } from './api.js';

interface ComparePage {
  merge_base_commit: { sha: string };
  total_commits: number;
  commits: { sha: string; parents: { sha: string }[] }[];
}

const PAGE_SIZE = 100;

/** Ancestry from GitHub's compare endpoint, so that no history has to be fetched. */
export class RemoteHistory implements History {
  readonly #pages = new Map<string, Promise<ComparePage>>();

  constructor(private readonly api: Api) {}

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.mergeBase(older, newer).catch(unrelated)) === older;
  }

  /** One of them. `base` may be a branch's name. */
  async mergeBase(base: string, commit: string): Promise<string> {
    return (await this.#page(base, commit, 1)).merge_base_commit.sha;
  }

  async mergeBases(base: string, commit: string): Promise<string[]> {
    const first = await this.#page(base, commit, 1);
    const own = new Map<string, string[]>();
    for (let number = 1; own.size < first.total_commits; number++) {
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

    // The endpoint names one merge base. Every other is a parent of one of the branch's own commits,
    // and is not behind any other such parent.
    const named = first.merge_base_commit.sha;
    const edge = [...new Set([...own.values()].flat())].filter((id) => !own.has(id) && id !== named);
    const notBehind = async (id: string, others: readonly string[]): Promise<string[]> => {
      for (const other of others) if (other !== id && (await this.isAncestor(id, other))) return [];
      return [id];
    };
    const rivals = (await Promise.all(edge.map((id) => notBehind(id, [named])))).flat();
    return [named, ...(await Promise.all(rivals.map((id) => notBehind(id, rivals)))).flat()];
  }

  #page(base: string, commit: string, page: number): Promise<ComparePage> {
    const basehead = `${base}...${commit}`;
    const key = `${basehead} ${page}`;
    const answer =
      this.#pages.get(key) ??
      this.api
        .rest<ComparePage>('GET /compare/{basehead}', { basehead, per_page: PAGE_SIZE, page }, isWhole)
        .catch((error: unknown) => {
          throw new GuardError(`${shortId(base)} could not be compared with ${shortId(commit)}. ${messageOf(error)}`);
        });
    this.#pages.set(key, answer);
    return answer;
  }
}

function isWhole(page: Partial<ComparePage>): boolean {
  return !!page.merge_base_commit?.sha && Number.isInteger(page.total_commits) && Array.isArray(page.commits);
}

/** GitHub answers 404 for two commits that share no history. */
function unrelated(error: unknown): undefined {
  if (/no common ancestor/i.test(messageOf(error))) return undefined;
  throw error;
}
