import { GuardError, messageOf } from '../../base/guard-error.js';
import { shortId } from '../../base/phrases.js';
import { downloadBlobs, FETCH_OPTIONS } from '../../git/objects.js';
import { Repository } from '../../git/repository.js';
import { Git } from '../../git/runner.js';
import { initScratch } from '../../git/scratch.js';
import { PATIENCE_MS, retrying, Transient } from './network.js';

/** What trying again will not change. */
const FINAL =
  /not our ref|unadvertised object|couldn't find remote ref|not found|Authentication failed|could not read Username/i;

/** The repository on GitHub, read through a scratch clone that holds single commits and only the blobs asked for. */
export class Remote {
  readonly #fetched = new Set<string>();

  private constructor(readonly repo: Repository) {}

  /** `sample` is any object ID of the repository, which tells its hash function. */
  static async open(folder: string, url: string, token: string, sample: string): Promise<Remote> {
    const objectFormat = sample.length === 64 ? 'sha256' : 'sha1';
    const header = `http.${url}.extraHeader`;
    const bare = await initScratch(Git.in(folder).without(/^GIT_ASKPASS$|^SSH_ASKPASS$/), folder, objectFormat);
    const git = bare.configured([
      ['remote.origin.url', url],
      ['remote.origin.promisor', 'true'],
      ['remote.origin.partialCloneFilter', 'blob:none'],
      // An empty value drops any header that the machine has, since GitHub refuses two.
      [header, ''],
      [header, `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`],
      ['credential.helper', ''],
      ['core.askPass', ''],
      ['core.hooksPath', '/dev/null'],
      ['core.fsync', 'none'],
      ['protocol.version', '2'],
      ['http.lowSpeedLimit', '1'],
      ['http.lowSpeedTime', String(Math.ceil(PATIENCE_MS / 1000))],
    ]);
    const download = (from: Git) => (ids: readonly string[]) =>
      overNetwork('The sidecars', () => downloadBlobs(from, 'origin', ids, PATIENCE_MS));
    return new Remote(Repository.bare(git, objectFormat, download));
  }

  /** Fetches commits with their trees, and none of their history. Calls must not overlap. */
  async fetch(commits: readonly string[]): Promise<void> {
    const wanted = [...new Set(commits)].filter((id) => !this.has(id));
    if (wanted.length === 0) return;
    // A ref for each lets a later fetch say which trees it has already.
    const refspecs = wanted.map((id) => `+${id}:refs/fetched/${id}`);
    await overNetwork(`Commit ${wanted.map(shortId).join(' or ')}`, () =>
      this.repo.git.run(['fetch', ...FETCH_OPTIONS, '--depth=1', 'origin', ...refspecs], { patience: PATIENCE_MS }),
    );
    for (const id of wanted) this.#fetched.add(id);
  }

  /** Whether a commit is at hand. */
  has(commit: string): boolean {
    return this.#fetched.has(commit);
  }

  /** Fetches what may be a tag, and gives its commit. */
  async commit(id: string): Promise<string> {
    await this.fetch([id]);
    const commit = await this.repo.commit(id);
    this.#fetched.add(commit);
    return commit;
  }
}

async function overNetwork(what: string, call: () => Promise<unknown>): Promise<void> {
  await retrying(() =>
    call().catch((error: unknown) => {
      const cause = messageOf(error);
      const hint = /Authentication|Username|403|repository.*not found/i.test(cause)
        ? ' Give the job contents: read.'
        : '';
      throw new (FINAL.test(cause) ? GuardError : Transient)(`${what} could not be fetched (${cause}).${hint}`);
    }),
  );
}
