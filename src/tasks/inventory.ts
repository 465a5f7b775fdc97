import type { Finding } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { grouped } from '../base/phrases.js';
import type { Content } from '../files/content.js';
import { type Entry, nextContent, readAll, type Tree } from '../files/tree.js';
import { DOCUMENT_LIMIT } from '../json/load.js';
import { parseJson } from '../json/parse.js';
import { declaresCapsule } from '../sidecar/relations.js';
import { judge, SIDECAR_LIMIT, type Verdict } from '../sidecar/verdict.js';
import { CONFIG_PATH, type Config, parseConfig } from './config.js';
import { type Candidate, Layout } from './layout.js';
import { ambiguous, forbidden, misplaced, notAFile, type RootPolicy, readPolicy } from './obstacles.js';

const MOST_SIDECARS = 100_000;

export interface Reading {
  candidate: Candidate;
  /** Undefined for a file that belongs to some other tool. */
  verdict: Verdict | undefined;
  bytes: Buffer | undefined;
}

export interface InventoryOptions {
  /** Only the tasks under these path prefixes will be asked about. */
  prefixes?: readonly string[] | undefined;
  /** Called before anything is read. */
  onListed?(entries: readonly Entry[]): void;
  /** In place of the tree's own. */
  config?: Config;
}

/** The sidecars of one tree, with all else in the tree that their status depends on. */
export class Inventory {
  /** Those that the configuration does not exclude. */
  readonly candidates: Candidate[] = [];
  readonly excluded: Candidate[] = [];
  readonly #isValid = new Map<Candidate, boolean>();

  private constructor(
    readonly tree: Tree,
    readonly layout: Layout,
    readonly config: Config,
    /** By root. */
    readonly policies: ReadonlyMap<string, RootPolicy>,
  ) {
    for (const candidate of layout.candidates) {
      (config.excludes(candidate.entry.path) ? this.excluded : this.candidates).push(candidate);
    }
    if (this.candidates.length > MOST_SIDECARS) {
      throw new GuardError(
        `There are more than ${grouped(MOST_SIDECARS)} sidecars. Delete old tasks, or exclude some in ${CONFIG_PATH}.`,
      );
    }
  }

  static async of(tree: Tree, { prefixes, onListed, config }: InventoryOptions = {}): Promise<Inventory> {
    const layout = new Layout(await tree.list(prefixes && [...prefixes, CONFIG_PATH]));
    onListed?.(layout.entries);
    const settings = [...layout.policies.values(), ...layout.entries.filter(({ path }) => path === CONFIG_PATH)];
    const contents = await readAll(tree, settings, DOCUMENT_LIMIT);
    const policies = Array.from(layout.policies, ([root, { path, kind }], index): [string, RootPolicy] => [
      root,
      readPolicy(path, kind, contents[index] as Content),
    ]);
    return new Inventory(tree, layout, config ?? (await parseConfig(contents[policies.length])), new Map(policies));
  }

  /** Why the policy of the nearest root that has a say keeps a path from being read. */
  forbids(path: string, root: string | undefined = this.#policyRoot(path)): Finding | undefined {
    return root === undefined ? undefined : forbidden(path, root, this.policies.get(root));
  }

  /** The files that judging these candidates reads. */
  readable(candidates: readonly Candidate[]): Entry[] {
    return candidates.filter((candidate) => !this.#barrier(candidate)).map(({ entry }) => entry);
  }

  /** Judges the candidates in order, holding one at a time in memory. */
  async *read(candidates: readonly Candidate[]): AsyncGenerator<Reading> {
    const barriers = candidates.map((candidate) => this.#barrier(candidate));
    const readable = candidates.filter((_, index) => !barriers[index]).map(({ entry }) => entry);
    const contents = this.tree.read(readable, SIDECAR_LIMIT);
    try {
      for (const [index, candidate] of candidates.entries()) {
        const barrier = barriers[index];
        const content = barrier ? 'not-regular' : await nextContent(contents);
        const verdict = await this.#judge(candidate, content, barrier);
        this.#isValid.set(candidate, verdict?.status === 'valid');
        yield { candidate, verdict, bytes: typeof content === 'string' ? undefined : content };
      }
    } finally {
      await contents.return(undefined);
    }
  }

  /** Those of the paths that are valid sidecars. What was judged before is not read again. */
  async validAmong(paths: { has(path: string): boolean }): Promise<Set<string>> {
    const sidecars = this.candidates.filter(({ role, entry }) => role === 'sidecar' && paths.has(entry.path));
    for await (const _ of this.read(sidecars.filter((sidecar) => !this.#isValid.has(sidecar))));
    return new Set(sidecars.filter((sidecar) => this.#isValid.get(sidecar)).map(({ entry }) => entry.path));
  }

  #barrier({ entry, role, folder }: Candidate): Finding | undefined {
    return notAFile(entry.path, entry.kind) ?? this.forbids(entry.path, role === 'sidecar' ? folder.root : undefined);
  }

  async #judge(candidate: Candidate, content: Content, barrier: Finding | undefined): Promise<Verdict | undefined> {
    if (candidate.role === 'sidecar' || candidate.role === 'link') {
      const { entry, folder } = candidate;
      const verdict = barrier || !folder ? undefined : await judge(content, folder);
      const obstacle = barrier ?? (folder && ambiguous(entry.path, folder, this.layout));
      return obstacle ? { status: 'error', findings: [obstacle], source: verdict?.source } : verdict;
    }
    const parsed = typeof content === 'string' ? undefined : parseJson(content);
    if (candidate.role === 'stranger' && !declaresCapsule(parsed?.value)) return undefined;
    return { status: 'invalid', findings: [misplaced(candidate)], source: parsed?.source };
  }

  #policyRoot(path: string): string | undefined {
    const roots = [...this.policies.keys()].filter((root) => path.startsWith(root));
    return roots.sort((a, b) => b.length - a.length)[0];
  }
}
