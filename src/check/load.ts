import type { Content } from '../files/content.js';
import { type Entry, type ReadRequest, readInBatches, type WithContents } from '../files/tree.js';
import type { Continuation } from '../generated/sidecar.js';
import { SIDECAR_LIMIT, validateSidecar } from '../sidecar/validate.js';
import type { Catalog } from '../tasks/catalog.js';
import {
  type DocumentFiles,
  type Documents,
  documentsFrom,
  entriesOf,
  findDocuments,
  TASK_DOCUMENT_LIMIT,
} from '../tasks/documents.js';
import { identityOf, type TaskRef, taskOfSidecar } from '../tasks/paths.js';
import { type Sidecar, sidecarFrom, whyUnreadable } from '../tasks/sidecars.js';
import type { Selection, Target } from './select.js';

/** An oversized sidecar is published all the same, so the content rules get this much of it. */
const SEARCHED_BYTES = 1 << 24;

/** A target with all that the rules need. */
export interface Loaded {
  target: Target;
  /** It is undefined for a file that belongs to some other tool. */
  sidecar: Sidecar | undefined;
  /** The valid ones among the target's previous versions. */
  previous: Continuation[] | undefined;
  documents: Documents | undefined;
}

interface Plan {
  target: Target;
  documents: DocumentFiles | undefined;
  requests: ReadRequest[];
}

/** The second stage of a check. It reads and validates the targets in bounded batches, through one Git process. */
export async function* load({ catalog, targets }: Selection): AsyncGenerator<Loaded[]> {
  const plans = targets.map((target) => planFor(catalog, target));
  for await (const batch of readInBatches(catalog.tree, plans, ({ requests }) => requests)) {
    const loaded: Loaded[] = [];
    for (const read of batch) loaded.push(await assemble(catalog, read));
    yield loaded;
  }
}

function planFor(catalog: Catalog, target: Target): Plan {
  const { candidate, work, previous = [], commit } = target;
  const { entry, role, folder } = candidate;
  if (whyUnreadable(catalog, candidate)) return { target, documents: undefined, requests: [] };
  if (work === 'validate' || role === 'elsewhere') {
    return { target, documents: undefined, requests: [{ entry, limit: SIDECAR_LIMIT, isCommitted: !!commit }] };
  }
  const documents = folder && findDocuments(folder, catalog.policies);
  const requests = [
    { entry, limit: SEARCHED_BYTES, truncate: true, isCommitted: !!commit },
    ...previous.map((version) => ({ entry: version, limit: SIDECAR_LIMIT, isCommitted: true })),
    ...(documents ? entriesOf(documents) : []).map((document) => ({ entry: document, limit: TASK_DOCUMENT_LIMIT })),
  ];
  return { target, documents, requests };
}

async function assemble(catalog: Catalog, { item, contents }: WithContents<Plan>): Promise<Loaded> {
  const { target, documents } = item;
  return {
    target,
    sidecar: await sidecarFrom(catalog, target.candidate, contents.get(target.candidate.entry)),
    previous: target.previous && (await validRecords(target.previous, contents)),
    documents: documents && documentsFrom(documents, contents),
  };
}

async function validRecords(
  versions: readonly Entry[],
  contents: ReadonlyMap<Entry, Content>,
): Promise<Continuation[]> {
  const verdicts = versions.map((entry) =>
    validateSidecar(contents.get(entry) ?? 'absent', identityOf(taskOfSidecar(entry.path) as TaskRef)),
  );
  return (await Promise.all(verdicts)).flatMap(({ record }) => record ?? []);
}
