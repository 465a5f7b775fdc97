import { quoted, series } from '../base/phrases.js';
import { taskCommand } from '../base/refusal.js';
import { capsuleDigest, isCapsuleDigestOf } from '../digests/capsule.js';
import type { Continuation } from '../generated/sidecar.js';
import { hasEnded } from '../sidecar/runs.js';
import { unloadedDocuments } from '../tasks/documents.js';
import type { Rule } from './rule.js';

const FIELD = ['task', 'capsuleDigest'];

export const capsuleDrift: Rule<'capsule-drift'> = {
  code: 'capsule-drift',
  title: 'Task documents differ from their digest',
  defaultSeverity: 'warning',

  checkRecord({ source, record, documents }) {
    const contents = [...documents.values()];
    if (contents.includes('blocked')) return [];
    const unloaded = unloadedDocuments(documents);
    if (unloaded.length > 0) {
      const message = `task.capsuleDigest cannot be confirmed. Add ${series(unloaded)} as a regular file under 16 MiB.`;
      return [source.atValue(FIELD, message)];
    }
    if (isCapsuleDigestOf(record.task.capsuleDigest, contents as Buffer[])) return [];
    const actual = quoted(capsuleDigest(contents as Buffer[]));
    const remedy = `Read them again, then ${renewalOf(record)}set it to ${actual}.`;
    const message = `task.capsuleDigest is not the digest of the task's documents. ${remedy}`;
    return [source.atValue(FIELD, message)];
  },
};

/** Any write renews the digest. This names one that the run's state allows. */
function renewalOf({ task: { taskId }, latestExecution: run }: Continuation): string {
  if (run?.state === 'completed') return `run ${taskCommand('verify', taskId)}, or `;
  return run && !hasEnded(run) ? `run ${taskCommand('note', taskId, 'TEXT')}, or ` : '';
}
