import { byPath, type Finding, isError, listed } from '../base/finding.js';
import type { Change } from '../files/tree.js';
import type { Execution } from '../generated/sidecar.js';
import type { Status } from '../sidecar/verdict.js';
import type { Inventory, Reading } from '../tasks/inventory.js';

type Run = NonNullable<Execution>;

export interface SidecarState {
  /** Relative to the repository root. */
  path: string;
  /** Null for a file that is in no task folder. */
  taskId: string | null;
  status: Status;
  /** The latest run's state, as declared. */
  executionState: Run['state'] | 'unknown';
  /** Of the file's bytes; null unless it is valid. */
  continuationDigest: string | null;
  changed: boolean;
}

/** What a summary may say of a changed sidecar's latest run: numbers and validated enum values. */
export type Declared = Pick<Run['attempts'], 'consumed' | 'limit'> & { validation: Run['validationSummary']['status'] };

export interface Inspection {
  sidecars: SidecarState[];
  findings: Finding[];
  skipped: string[];
  /** The paths whose findings come with this change. */
  changedPaths: Set<string>;
  declared: Map<string, Declared>;
  changes: Change[];
  inventory: Inventory;
}

export interface CheckReport {
  /** Whether there is no finding of severity `error`. */
  ok: boolean;
  sidecars: SidecarState[];
  findings: Finding[];
  /** Files named `continuation.json` that are excluded, or belong to some other tool. */
  skipped: string[];
}

export function reportOf({ sidecars, findings, skipped }: Inspection): CheckReport {
  return { ok: !findings.some(isError), sidecars, findings, skipped };
}

/** Builds an `Inspection` from readings, and keeps none of their text. */
export class Tally {
  readonly #sidecars: SidecarState[] = [];
  readonly #skipped: string[];
  readonly #findings = new Map<string, Finding[]>();
  readonly #changedPaths = new Set<string>();
  readonly #declared = new Map<string, Declared>();
  readonly #clashes: Map<string, Finding>;

  constructor(
    private readonly inventory: Inventory,
    private readonly changes: Change[],
    clashes: readonly Finding[],
    private readonly digestOf: ((bytes: Buffer) => string) | undefined,
  ) {
    this.#skipped = inventory.excluded.map(({ entry }) => entry.path);
    this.#clashes = new Map(clashes.map((clash) => [clash.path, clash]));
  }

  add({ candidate, verdict, bytes }: Reading, changed: boolean, fromRules: readonly Finding[]): void {
    const { path } = candidate.entry;
    if (!verdict) {
      this.#skipped.push(path);
      return;
    }
    const clash = verdict.status === 'error' ? undefined : this.#clashes.get(path);
    this.#clashes.delete(path);
    const record = clash ? undefined : verdict.record;
    const run = record?.latestExecution;
    this.#sidecars.push({
      path,
      taskId: candidate.folder?.taskId ?? null,
      status: clash ? 'error' : verdict.status,
      executionState: run?.state ?? 'unknown',
      continuationDigest: (record && bytes && this.digestOf?.(bytes)) ?? null,
      changed,
    });
    if (changed && run) {
      const { consumed, limit } = run.attempts;
      this.#declared.set(path, { consumed, limit, validation: run.validationSummary.status });
    }
    for (const found of listed([...verdict.findings, ...fromRules, ...(clash ? [clash] : [])]))
      this.note(found, changed);
  }

  note(found: Finding, changed: boolean): void {
    const others = this.#findings.get(found.path) ?? [];
    // Every sidecar of a root carries the one finding about its policy.
    if (!others.includes(found)) this.#findings.set(found.path, [...others, found]);
    if (changed) this.#changedPaths.add(found.path);
  }

  result(): Inspection {
    for (const clash of this.#clashes.values()) this.note(clash, true);
    return {
      sidecars: this.#sidecars.sort(byPath),
      findings: [...this.#findings.values()].flat().sort(byPath),
      skipped: this.#skipped.sort(),
      changedPaths: this.#changedPaths,
      declared: this.#declared,
      changes: this.changes,
      inventory: this.inventory,
    };
  }
}
