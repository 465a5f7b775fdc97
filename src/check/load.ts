import type { Content } from '../files/content.js';
import { type Entry, type ReadRequest, readInBatches, type WithContents } from '../files/tree.js';
import type { Continuation } from '../generated/sidecar.js';
import { type Run, runsOf, shareRun } from '../sidecar/runs.js';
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
import { identityOf, type TaskRef, taskKey, taskOfSidecar } from '../tasks/paths.js';
import { type Sidecar, sidecarFrom, whyUnreadable } from '../tasks/sidecars.js';
import { type Claim, ClaimChecker, UNCHECKED } from './claims.js';
import type { FileToCheck, Selection } from './select.js';

/** An oversized sidecar still gets pushed, so the content rules get this much of it. */
const SEARCHED_BYTES = 1 << 20;

/** A target with all that the rules need. */
export interface Loaded {
  target: FileToCheck;
  /** It is undefined for a file that belongs to some other tool. */
  sidecar: Sidecar | undefined;
  /** The valid ones among the target's previous versions. */
  previous: Continuation[] | undefined;
  documents: Documents | undefined;
  /** Whether this change is the one in which the latest run was completed. */
  becameCompleted: boolean;
  claim: Claim;
}

/** Whose claims about tests to check, among the changed sidecars. A claim can cost a digest of the whole tree. */
export type ClaimsToCheck = 'all' | 'newly-completed' | 'none';

interface Plan {
  target: FileToCheck;
  documents: DocumentFiles | undefined;
  requests: ReadRequest[];
}

/** The second stage of a check. It reads and validates the targets in bounded batches, through one Git process. */
export async function* load({ tree, catalog, targets }: Selection, claims: ClaimsToCheck): AsyncGenerator<Loaded[]> {
  const plans = targets.map((target) => planFor(catalog, target));
  const checker = new ClaimChecker(tree, catalog);
  for await (const batch of readInBatches(tree, plans, ({ requests }) => requests)) {
    const all: Loaded[] = [];
    for (const read of batch) {
      const loaded = await assemble(catalog, read);
      const { target, sidecar, documents, becameCompleted } = loaded;
      const [task, run] = [target.candidate.folder, sidecar?.record?.latestExecution];
      const isWanted = target.isChanged && (claims === 'all' || (claims === 'newly-completed' && becameCompleted));
      if (isWanted && task && run && documents)
        loaded.claim = await checker.check(task, run, documents, becameCompleted);
      all.push(loaded);
    }
    yield all;
  }
}

function planFor(catalog: Catalog, target: FileToCheck): Plan {
  const { candidate, work, previous = [], commit } = target;
  const { entry, role, folder } = candidate;
  if (whyUnreadable(catalog, candidate)) return { target, documents: undefined, requests: [] };
  if (work === 'status-only' || role === 'elsewhere') {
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
  const sidecar = await sidecarFrom(catalog, target.candidate, contents.get(target.candidate.entry));
  const valid = target.previous && (await validVersions(target.previous, contents));
  // The repair of an old broken sidecar completes nothing.
  const isRepair = !!target.previous?.length && valid?.length === 0;
  const previous = valid?.filter((version) => isSameTask(version, sidecar)).map(({ record }) => record);
  return {
    target,
    sidecar,
    previous,
    documents: documents && documentsFrom(documents, contents),
    becameCompleted: !!previous && !isRepair && isNewlyCompleted(sidecar?.record?.latestExecution, previous),
    claim: UNCHECKED,
  };
}

function isNewlyCompleted(run: Run | null | undefined, previous: readonly Continuation[]): boolean {
  if (run?.state !== 'completed') return false;
  return !previous.flatMap(runsOf).some(({ runId, state }) => runId === run.runId && state === 'completed');
}

interface Version {
  task: TaskRef;
  record: Continuation;
}

async function validVersions(entries: readonly Entry[], contents: ReadonlyMap<Entry, Content>): Promise<Version[]> {
  const versions: Version[] = [];
  for (const entry of entries) {
    const task = taskOfSidecar(entry.path) as TaskRef;
    const { record } = await validateSidecar(contents.get(entry) ?? 'absent', identityOf(task));
    if (record) versions.push({ task, record });
  }
  return versions;
}

/** A removed sidecar with another number or root is the same task's only if the two have a run in common. */
function isSameTask({ task, record }: Version, sidecar: Sidecar | undefined): boolean {
  const { folder } = sidecar?.candidate ?? {};
  return !folder || !sidecar?.record || taskKey(folder) === taskKey(task) || shareRun(record, sidecar.record);
}
