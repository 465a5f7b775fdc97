import type { StructuralFinding } from '../base/finding.js';
import type { Content } from '../files/content.js';
import { type ReadRequest, readInBatches } from '../files/tree.js';
import { parseJson } from '../json/parse.js';
import { declaresCapsule } from '../sidecar/relations.js';
import { SIDECAR_LIMIT, type Verdict, validateSidecar } from '../sidecar/validate.js';
import type { Catalog } from './catalog.js';
import type { Candidate } from './layout.js';
import { misplaced, notRegularFile, unusableFolder } from './obstacles.js';
import { identityOf } from './paths.js';
import { blockedByPolicy } from './policy.js';

/** A candidate that was read and validated. */
export interface Sidecar extends Verdict {
  candidate: Candidate;
  bytes: Buffer | undefined;
}

/** Returns the reason why a candidate cannot be read, or may not be. */
export function whyUnreadable(
  { policies }: Catalog,
  { entry, role, folder }: Candidate,
): StructuralFinding | undefined {
  return notRegularFile(entry) ?? blockedByPolicy(policies, entry.path, role === 'sidecar' ? folder.root : undefined);
}

/** Whether a sidecar has the status `error` whatever its content is. */
export function hasObstacle(catalog: Catalog, candidate: Candidate): boolean {
  const { entry, folder } = candidate;
  const isUnusable = !folder || unusableFolder(entry.path, folder, catalog.layout) !== undefined;
  return isUnusable || whyUnreadable(catalog, candidate) !== undefined || catalog.clashes.has(entry.path);
}

/**
 * Gives a candidate its status. This is the one verdict that every command, hook and comparison uses.
 * `content` is undefined if the candidate is unreadable. The result is undefined for a file of some other tool.
 */
export async function sidecarFrom(
  catalog: Catalog,
  candidate: Candidate,
  content: Content | undefined,
): Promise<Sidecar | undefined> {
  const { entry, role, folder } = candidate;
  const bytes = typeof content === 'object' ? content : undefined;
  if (role === 'misplaced' || role === 'elsewhere') {
    const parsed = bytes && parseJson(bytes);
    if (role === 'elsewhere' && !declaresCapsule(parsed?.value)) return undefined;
    return { candidate, bytes, status: 'invalid', findings: [misplaced(candidate)], source: parsed?.source };
  }
  if (content === undefined || !folder) {
    return { candidate, bytes, status: 'error', findings: [whyUnreadable(catalog, candidate) as StructuralFinding] };
  }

  const { status, findings, source, record } = await validateSidecar(content, identityOf(folder));
  const obstacle = unusableFolder(entry.path, folder, catalog.layout);
  if (obstacle) return { candidate, bytes, status: 'error', findings: [obstacle], source };
  const clash = catalog.clashes.get(entry.path);
  if (clash) return { candidate, bytes, status: 'error', findings: [clash, ...findings], source };
  return { candidate, bytes, status, findings, source, record };
}

/** Reads and validates candidates in order, and holds only a few in memory at a time. */
export async function* readSidecars(catalog: Catalog, candidates: readonly Candidate[]): AsyncGenerator<Sidecar> {
  const requestsOf = (candidate: Candidate): ReadRequest[] =>
    whyUnreadable(catalog, candidate) ? [] : [{ entry: candidate.entry, limit: SIDECAR_LIMIT }];
  for await (const batch of readInBatches(catalog.tree, candidates, requestsOf)) {
    for (const { item, contents } of batch) {
      const sidecar = await sidecarFrom(catalog, item, contents.get(item.entry));
      if (sidecar) yield sidecar;
    }
  }
}
