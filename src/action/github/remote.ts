import { GuardError, messageOf } from '../../base/guard-error.js';
import { ScratchClone } from '../../git/scratch-clone.js';
import { PATIENCE_MS, retrying, Transient } from './network.js';

/** What trying again will not change. */
const FINAL =
  /not our ref|unadvertised object|couldn't find remote ref|not found|Authentication failed|could not read Username/i;

export function openRemote(folder: string, url: string, token: string, sample: string): Promise<ScratchClone> {
  return ScratchClone.create(folder, {
    url,
    authorization: `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
    objectFormat: sample.length === 64 ? 'sha256' : 'sha1',
    idleTimeoutMs: PATIENCE_MS,
    attempt: overNetwork,
  });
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
