import { setImmediate } from 'node:timers/promises';
import type { Content } from '../files/content.js';
import { readListed } from '../files/disk.js';
import type { WorkingTree } from '../git/working-tree.js';
import { SIDECAR_LIMIT, validateSidecar } from '../sidecar/validate.js';
import { identityOf, taskOfSidecar } from '../tasks/paths.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { type RecordState, recordStateOf } from './state.js';

/** The loop yields after this many sidecars, so that Git's output can be read. */
const SIDECARS_PER_TURN = 50;

/**
 * Git takes as long to find a working tree's edits as we take to validate thousands of sidecars. This validates the
 * tracked ones until `scanning` settles, and returns those whose content is valid, by path. The caller must still ask
 * whether each is unchanged, and whether anything stands in its way.
 */
export async function validateWhileScanning(
  tree: WorkingTree,
  scanning: Promise<unknown>,
  withDigests: boolean,
): Promise<Map<string, RecordState>> {
  let isScanning = true;
  const stop = (): void => {
    isScanning = false;
  };
  scanning.then(stop, stop);

  const { top } = tree.repo.location;
  const policies = policiesOnDisk(top);
  const valid = new Map<string, RecordState>();
  let count = 0;
  for (const { path, kind } of await tree.trackedEntries()) {
    const task = kind === 'file' && taskOfSidecar(path);
    if (!task || blockedByPolicy(policies, path, task.root)) continue;
    if (count++ % SIDECARS_PER_TURN === 0) await setImmediate();
    if (!isScanning) break;
    const content = tryRead(`${top}/${path}`);
    const { record } = await validateSidecar(content, identityOf(task));
    if (record) valid.set(path, recordStateOf(record, withDigests ? (content as Buffer) : undefined));
  }
  return valid;
}

/** The file may turn out to be excluded or replaced. If it is not, the load stage reports the failure. */
function tryRead(path: string): Content {
  try {
    return readListed(path, SIDECAR_LIMIT);
  } catch {
    return 'absent';
  }
}
