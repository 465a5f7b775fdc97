import { GuardError, messageOf } from '../../base/guard-error.js';
import { inTemporaryFolder } from '../../files/temporary.js';
import { ScratchClone } from '../../git/scratch-clone.js';
import { repositoryUrl } from './api.js';
import { IDLE_TIMEOUT_MS, TransientError, withRetries } from './network.js';

/** Trying again will not mend these failures. */
const PERMANENT =
  /not our ref|unadvertised object|couldn't find remote ref|not found|Authentication failed|could not read Username/i;

/** Returns the run's one scratch clone. `sampleId` is any object ID of the repository, which tells its hash function. */
export type OpenClone = (sampleId: string) => Promise<ScratchClone>;

/**
 * Gives `use` a scratch clone of this repository, and removes it afterwards. Git starts on `likelyCommits` at once,
 * while the API is still being asked which commits matter. A wrong guess costs time and changes no result.
 */
export function withClone<T>(
  token: string,
  likelyCommits: readonly string[],
  use: (open: OpenClone) => Promise<T>,
): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    let opening: Promise<ScratchClone> | undefined;
    const open: OpenClone = (sampleId) => {
      opening ??= createClone(folder, token, sampleId);
      return opening;
    };
    const [first] = likelyCommits;
    const guess =
      first &&
      open(first)
        .then((clone) => clone.fetchCommits(likelyCommits))
        .catch(() => undefined);
    try {
      return await use(open);
    } finally {
      await guess;
    }
  });
}

function createClone(folder: string, token: string, sampleId: string): Promise<ScratchClone> {
  return ScratchClone.create(folder, {
    url: repositoryUrl(),
    authorization: `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
    objectFormat: sampleId.length === 64 ? 'sha256' : 'sha1',
    idleTimeoutMs: IDLE_TIMEOUT_MS,
    attempt,
  });
}

async function attempt(what: string, download: () => Promise<unknown>): Promise<void> {
  await withRetries(() =>
    download().catch((error: unknown) => {
      const cause = messageOf(error);
      const isRefused = /Authentication|Username|\b403\b|repository.*not found/i.test(cause);
      const message = `${what} could not be fetched (${cause}).${isRefused ? ' Give the job contents: read.' : ''}`;
      throw PERMANENT.test(cause) ? new GuardError(message) : new TransientError(message);
    }),
  );
}
