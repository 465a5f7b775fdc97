import { parentOf } from '../files/folders.js';
import type { Entry } from '../files/tree.js';
import { type Place, POLICY_PATH, placesOf, rootOf, SIDECAR_NAME, sidecarOf, TASKS_PATH, taskKey } from './paths.js';

export interface TaskFolder extends Place {
  /** Everything in it. For a file or symlink that is only named like a task, that entry alone. */
  entries: Entry[];
}

/** An entry that is, or stands in the way of, a sidecar. */
export type Candidate = { entry: Entry } & (
  | { role: 'sidecar'; folder: TaskFolder }
  /** A symlink in place of `.wep`, `.wep/tasks` or a task folder. */
  | { role: 'link'; folder: TaskFolder | undefined }
  /** A `continuation.json` under `.wep/tasks`, where wep does not look. */
  | { role: 'misplaced'; folder: TaskFolder | undefined }
  /** A `continuation.json` elsewhere. Only its content tells whether it is ours. */
  | { role: 'stranger'; folder: undefined }
);

/** The roots, task folders and candidate sidecars in a list of entries. */
export class Layout {
  readonly folders = new Map<string, TaskFolder>();
  readonly candidates: Candidate[] = [];
  /** By root. */
  readonly policies = new Map<string, Entry>();
  readonly #byTask = new Map<string, TaskFolder[]>();

  constructor(readonly entries: readonly Entry[]) {
    let parent: string | undefined;
    let folders: TaskFolder[] = [];
    for (const entry of entries) {
      // Neighbours are in the same task folders, unless they are entries of `.wep/tasks` themselves.
      const next = parentOf(entry.path);
      if (next !== parent || next.endsWith(TASKS_PATH)) folders = placesOf(entry.path).map((at) => this.#folder(at));
      parent = next;
      for (const folder of folders) folder.entries.push(entry);
      this.#classify(entry, folders.at(-1));
    }
  }

  /** Every folder that claims a task's ID. wep needs there to be exactly one. */
  claimants(task: Pick<Place, 'root' | 'taskId'>): readonly TaskFolder[] {
    return this.#byTask.get(taskKey(task)) ?? [];
  }

  #folder(place: Place): TaskFolder {
    let folder = this.folders.get(place.path);
    if (!folder) {
      folder = { root: place.root, taskId: place.taskId, path: place.path, entries: [] };
      this.folders.set(place.path, folder);
      this.#byTask.set(taskKey(place), [...this.claimants(place), folder]);
    }
    return folder;
  }

  #classify(entry: Entry, folder: TaskFolder | undefined): void {
    const { path, kind } = entry;
    if (kind === 'symlink' && (path === folder?.path || /(?:^|\/)\.wep(?:\/tasks)?$/.test(path))) {
      this.candidates.push({ role: 'link', entry, folder });
    }
    if (!/\.json(?:$|\/)/i.test(path)) return;

    const policyRoot = rootOf(path, POLICY_PATH);
    if (policyRoot !== undefined) this.policies.set(policyRoot, standingAt(policyRoot + POLICY_PATH, entry));

    if (folder && `${path}/`.startsWith(`${sidecarOf(folder)}/`)) {
      const isListed = this.candidates.at(-1)?.entry.path === sidecarOf(folder);
      if (!isListed) this.candidates.push({ role: 'sidecar', entry: standingAt(sidecarOf(folder), entry), folder });
    } else if (`/${path}`.toLowerCase().endsWith(`/${SIDECAR_NAME}`)) {
      this.candidates.push(outOfPlace(entry, folder));
    }
  }
}

/** A `continuation.json` taken as not being any task's sidecar. */
export function outOfPlace(entry: Entry, folder?: TaskFolder): Candidate {
  return rootOf(entry.path, TASKS_PATH) === undefined
    ? { role: 'stranger', entry, folder: undefined }
    : { role: 'misplaced', entry, folder };
}

/** Git lists no folders, so one shows only in the entries below it. */
function standingAt(path: string, entry: Entry): Entry {
  return entry.path === path ? entry : { path, kind: 'folder', id: '' };
}
