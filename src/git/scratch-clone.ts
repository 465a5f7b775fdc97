import { join } from 'node:path';
import { shortId } from '../base/phrases.js';
import type { Location } from './discover.js';
import { FETCH_OPTIONS, fetchBlobs, missingObjects } from './fetch.js';
import { Repository } from './repository.js';
import { Git } from './runner.js';
import { initScratch } from './scratch.js';

export interface Origin {
  url: string;
  /** The value of the `Authorization` header. It reaches Git through the environment, and no file or argument. */
  authorization: string;
  objectFormat: Location['objectFormat'];
  idleTimeoutMs: number;
  /** Runs one download, and decides whether to try it again. `what` names it for an error message. */
  attempt(what: string, download: () => Promise<unknown>): Promise<void>;
}

/** A ref lets a later fetch tell the server which trees are here already. A few are enough for that. */
const MOST_REFS_PER_FETCH = 16;

/** GitHub itself lists no more commits of a pull request than this. */
const HISTORY_DEPTH = 250;

/** A bare clone that holds single commits with their trees, and only the blobs that were asked for. */
export class ScratchClone {
  readonly repo: Repository;
  /** The commits and blobs that have been downloaded. */
  readonly #present = new Set<string>();
  #lastFetch: Promise<unknown> = Promise.resolve();

  private constructor(
    git: Git,
    private readonly origin: Origin,
  ) {
    const top = git.folder;
    const folders = { top, gitFolder: top, commonFolder: top, objectFolders: [join(top, 'objects')] };
    const { objectFormat } = origin;
    const location = { ...folders, indexFile: join(top, 'index'), isBare: true, isShallow: true, objectFormat };
    this.repo = new Repository(git, location, (from, ids) => this.#fetchBlobs(from, ids));
  }

  static async create(folder: string, origin: Origin): Promise<ScratchClone> {
    const { url, authorization, objectFormat, idleTimeoutMs } = origin;
    const bare = await initScratch(Git.in(folder).without(/^GIT_ASKPASS$|^SSH_ASKPASS$/), folder, objectFormat);
    const git = bare.configured([
      ['remote.origin.url', url],
      ['remote.origin.promisor', 'true'],
      ['remote.origin.partialCloneFilter', 'blob:none'],
      // An empty value drops any header that the machine has, since GitHub refuses two.
      [`http.${url}.extraHeader`, ''],
      [`http.${url}.extraHeader`, `Authorization: ${authorization}`],
      ['credential.helper', ''],
      ['core.askPass', ''],
      ['core.hooksPath', '/dev/null'],
      ['core.fsync', 'none'],
      ['protocol.version', '2'],
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', String(Math.ceil(idleTimeoutMs / 1000))],
    ]);
    return new ScratchClone(git, origin);
  }

  has(commit: string): boolean {
    return this.#present.has(commit);
  }

  /** Fetches commits without their history, in one request. */
  fetchCommits(commits: readonly string[]): Promise<void> {
    return this.#inTurn(async () => {
      const wanted = [...new Set(commits)].filter((id) => !this.has(id));
      if (wanted.length === 0) return;
      const refspecs = wanted.map((id, index) => (index < MOST_REFS_PER_FETCH ? `+${id}:refs/fetched/${id}` : id));
      await this.#fetch(`Commit ${wanted.slice(0, 4).map(shortId).join(' or ')}`, refspecs);
      for (const id of wanted) this.#present.add(id);
    });
  }

  /** Fetches an object ID or a full ref name, either of which may be a tag, and returns its commit. */
  fetchCommitOf(revision: string): Promise<string> {
    return this.#inTurn(async () => {
      const ref = `refs/resolved/${this.#present.size}`;
      const name = revision.startsWith('refs/') ? 'The branch' : `Commit ${shortId(revision)}`;
      await this.#fetch(name, [`+${revision}:${ref}`]);
      const commit = await this.repo.commit(ref);
      this.#present.add(commit);
      return commit;
    });
  }

  /** Fetches the recent history of a branch and its base, and lists the branch's own commits, oldest first. */
  fetchOwnCommits(head: string, baseTip: string): Promise<string[]> {
    return this.#inTurn(async () => {
      await this.#fetch("The branch's history", [head, baseTip], HISTORY_DEPTH);
      return this.repo.git.lines(['rev-list', '--reverse', head, `^${baseTip}`, '--']);
    });
  }

  /** Git locks the list of shallow commits, so a fetch of commits must wait for the one before it. */
  #inTurn<T>(fetch: () => Promise<T>): Promise<T> {
    const result = this.#lastFetch.then(fetch);
    this.#lastFetch = result.catch(() => undefined);
    return result;
  }

  #fetch(what: string, refspecs: readonly string[], depth = 1): Promise<void> {
    const options = { input: refspecs, idleTimeoutMs: this.origin.idleTimeoutMs };
    return this.origin.attempt(what, () =>
      this.repo.git.run(['fetch', ...FETCH_OPTIONS, `--depth=${depth}`, '--stdin', 'origin'], options),
    );
  }

  async #fetchBlobs(git: Git, ids: readonly string[]): Promise<void> {
    const unknown = ids.filter((id) => !this.has(id));
    // A view that borrows a merge's objects also has blobs that the server has never seen.
    const wanted = git === this.repo.git ? unknown : await missingObjects(git, unknown);
    if (wanted.length === 0) return;
    await this.origin.attempt('The files', () => fetchBlobs(git, 'origin', wanted, this.origin.idleTimeoutMs));
    for (const id of wanted) this.#present.add(id);
  }
}
