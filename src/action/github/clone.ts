import { GuardError, messageOf } from '../../base/guard-error.js';
import { ScratchClone } from '../../git/scratch-clone.js';
import { repositoryUrl } from './api.js';
import { IDLE_TIMEOUT_MS, TransientError, withRetries } from './network.js';

/** Trying again will not mend these failures. */
const PERMANENT =
  /not our ref|unadvertised object|couldn't find remote ref|not found|Authentication failed|could not read Username/i;

/** Makes an empty scratch clone of this repository. `sampleId` is any of its object IDs, which tells the hash function. */
export function createClone(folder: string, token: string, sampleId: string): Promise<ScratchClone> {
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
      const isRefused = /Authentication|Username|403|repository.*not found/i.test(cause);
      const message = `${what} could not be fetched (${cause}).${isRefused ? ' Give the job contents: read.' : ''}`;
      throw PERMANENT.test(cause) ? new GuardError(message) : new TransientError(message);
    }),
  );
}
