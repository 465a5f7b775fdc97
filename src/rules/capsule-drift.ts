import type { Problem } from '../base/finding.js';
import { quoted, series } from '../base/phrases.js';
import { capsuleDigest } from '../tasks/documents.js';
import type { Subject } from './rule.js';

const AT = ['task', 'capsuleDigest'];

export function capsuleDrift({ source, record, capsule }: Subject): Problem[] {
  if (!capsule) return [];
  if ('unusable' in capsule) {
    const names = series(capsule.unusable);
    return [source.atValue(AT, `task.capsuleDigest cannot be confirmed: add ${names} as a regular file under 16 MiB.`)];
  }
  const declared = record.task.capsuleDigest;
  const actual = capsuleDigest(capsule);
  // Git may have converted the line ends between the agent's disk and here.
  const converted = (lineEnd: string): string =>
    capsuleDigest(capsule.map((bytes) => Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, lineEnd), 'latin1')));
  if (declared === actual || declared === converted('\r\n') || declared === converted('\n')) return [];
  const message = `task.capsuleDigest is not the digest of the task's documents. Read them again, then set it to ${quoted(actual)}.`;
  return [source.atValue(AT, message)];
}
