import type { Content } from '../files/content.js';
import { type Change, type Entry, nextContent } from '../files/tree.js';
import type { Continuation } from '../generated/sidecar.js';
import type { GitTree } from '../git/trees.js';
import { judge, SIDECAR_LIMIT } from '../sidecar/verdict.js';
import { CAPSULE_DOCUMENT_LIMIT, DOCUMENTS, documentsOf } from '../tasks/documents.js';
import type { Candidate, TaskFolder } from '../tasks/layout.js';
import { type Place, placeOfSidecar, sidecarOf, taskKey } from '../tasks/paths.js';
import type { Subject } from './rule.js';

interface Needs {
  earlier: Entry[];
  documents: Entry[];
  /** Undefined if the documents are not to be looked at. */
  missing: string[] | undefined;
}

export interface EvidenceOptions {
  perParent: readonly Change[][];
  /** Whether a file may be read, and is of use to any rule. */
  wants(path: string, purpose: 'earlier' | 'documents'): boolean;
}

/** What the rules hold a run of sidecars against, read in step with them so that memory stays flat. */
export class Evidence {
  readonly #needs: Needs[];
  readonly #earlier: AsyncGenerator<Content>;
  readonly #documents: AsyncGenerator<Content>;
  #taken = 0;

  constructor(tree: GitTree, candidates: readonly Candidate[], { perParent, wants }: EvidenceOptions) {
    const finders = perParent.map(earlierVersions);
    this.#needs = candidates.map(({ role, folder, entry }) => {
      if (role !== 'sidecar') return { earlier: [], documents: [], missing: undefined };
      const earlier = wants(entry.path, 'earlier') ? finders.flatMap((find) => find(folder) ?? []) : [];
      const isWanted = DOCUMENTS.every((name) => wants(`${folder.path}/${name}`, 'documents'));
      const { entries, missing } = documentsOf(folder);
      return {
        earlier,
        documents: isWanted && missing.length === 0 ? entries : [],
        missing: isWanted ? missing : undefined,
      };
    });
    this.#earlier = tree.repo.objects.read(
      this.#needs.flatMap(({ earlier }) => earlier),
      SIDECAR_LIMIT,
    );
    this.#documents = tree.read(
      this.#needs.flatMap(({ documents }) => documents),
      CAPSULE_DOCUMENT_LIMIT,
    );
  }

  /** Every file that will be read. */
  get entries(): Entry[] {
    return this.#needs.flatMap(({ earlier, documents }) => [...earlier, ...documents]);
  }

  /** That for the next candidate. */
  async next(): Promise<Pick<Subject, 'earlier' | 'capsule'>> {
    const needs = this.#needs[this.#taken++] as Needs;
    const earlier: Continuation[] = [];
    for (const { path } of needs.earlier) {
      const { record } = await judge(await nextContent(this.#earlier), placeOfSidecar(path) as Place);
      if (record) earlier.push(record);
    }
    const documents: Buffer[] = [];
    const unusable = [...(needs.missing ?? [])];
    for (const [index] of needs.documents.entries()) {
      const content = await nextContent(this.#documents);
      if (typeof content === 'string') unusable.push(DOCUMENTS[index] as string);
      else documents.push(content);
    }
    return { earlier, capsule: needs.missing && (unusable.length > 0 ? { unusable } : documents) };
  }

  async close(): Promise<void> {
    await Promise.all([this.#earlier.return(undefined), this.#documents.return(undefined)]);
  }
}

/** Finds the version of a task's sidecar that the changes replaced, also when its folder got a new slug. */
function earlierVersions(changes: readonly Change[]): (folder: TaskFolder) => Entry | undefined {
  const replaced = new Map<string, Entry>();
  for (const { path, before, after } of changes) {
    const place = before && placeOfSidecar(path);
    if (place) replaced.set(after ? path : taskKey(place), before);
  }
  return (folder) => replaced.get(sidecarOf(folder)) ?? replaced.get(taskKey(folder));
}
