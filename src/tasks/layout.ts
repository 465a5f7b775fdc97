import { parentOf } from '../files/folders.js';
import type { Entry } from '../files/tree.js';
import {
  CONFIG_PATH,
  hasSidecarName,
  POLICY_PATH,
  rootOf,
  sidecarOf,
  TASKS_PATH,
  type TaskIdInRoot,
  type TaskRef,
  taskKey,
  tasksAround,
  WEP_CONFIG_PATH,
} from './paths.js';

export interface TaskFolder extends TaskRef {
  /** Everything in the folder. A file or symlink that is only named like a task is its own single entry. */
  entries: Entry[];
}

/** An entry that is a sidecar, may be meant as one, or stands in the way of one. */
export type Candidate = { entry: Entry } & (
  | { role: 'sidecar'; folder: TaskFolder }
  /** A symlink in place of `.wep`, `.wep/tasks` or a task folder. */
  | { role: 'link'; folder: TaskFolder | undefined }
  /** A `continuation.json` under `.wep/tasks`, in a place where wep does not look. */
  | { role: 'misplaced'; folder: TaskFolder | undefined }
  /** A `continuation.json` anywhere else. Only its content tells whether it is ours. */
  | { role: 'elsewhere'; folder: undefined }
);

/** Sorts a tree's entries into task folders, candidate sidecars and settings files, by their paths alone. */
export class Layout {
  /** The task folders, by path. */
  readonly folders = new Map<string, TaskFolder>();
  readonly candidates: Candidate[] = [];
  /** Each root's `policy.json`, by root. */
  readonly policyFiles = new Map<string, Entry>();
  /** Each root's `config.json`, by root. */
  readonly wepConfigFiles = new Map<string, Entry>();
  configFile: Entry | undefined;
  readonly #byTask = new Map<string, TaskFolder[]>();

  constructor(readonly entries: readonly Entry[]) {
    let parent: string | undefined;
    let folders: TaskFolder[] = [];
    for (const entry of entries) {
      // Entries of one folder lie in the same tasks, unless that folder is `.wep/tasks` itself.
      const next = parentOf(entry.path);
      if (next !== parent || next.endsWith(TASKS_PATH)) {
        folders = tasksAround(entry.path).map((task) => this.#folderOf(task));
      }
      parent = next;
      for (const folder of folders) folder.entries.push(entry);
      this.#classify(entry, folders.at(-1));
    }
  }

  /** Lists every folder that has a task's ID. wep needs there to be exactly one. */
  foldersOf(task: TaskIdInRoot): readonly TaskFolder[] {
    return this.#byTask.get(taskKey(task)) ?? [];
  }

  #folderOf(task: TaskRef): TaskFolder {
    let folder = this.folders.get(task.path);
    if (!folder) {
      folder = { root: task.root, taskId: task.taskId, path: task.path, entries: [] };
      this.folders.set(task.path, folder);
      this.#byTask.set(taskKey(task), [...this.foldersOf(task), folder]);
    }
    return folder;
  }

  #classify(entry: Entry, folder: TaskFolder | undefined): void {
    const { path, kind } = entry;
    if (kind === 'symlink' && (path === folder?.path || /(?:^|\/)\.wep(?:\/tasks)?$/.test(path))) {
      this.candidates.push({ role: 'link', entry, folder });
    }
    if (!/\.json(?:$|\/)/i.test(path)) return;

    if (folder && `${path}/`.startsWith(`${sidecarOf(folder)}/`)) {
      const isListed = this.candidates.at(-1)?.entry.path === sidecarOf(folder);
      if (!isListed) this.candidates.push({ role: 'sidecar', entry: entryAt(sidecarOf(folder), entry), folder });
    } else if (hasSidecarName(path)) {
      this.candidates.push(outOfPlace(entry, folder));
    } else {
      this.#classifySettings(entry);
    }
  }

  #classifySettings(entry: Entry): void {
    if (entry.path === CONFIG_PATH) this.configFile = entry;
    const policyRoot = rootOf(entry.path, POLICY_PATH);
    if (policyRoot !== undefined) this.policyFiles.set(policyRoot, entryAt(policyRoot + POLICY_PATH, entry));
    const configRoot = rootOf(entry.path, WEP_CONFIG_PATH);
    if (configRoot !== undefined) this.wepConfigFiles.set(configRoot, entryAt(configRoot + WEP_CONFIG_PATH, entry));
  }
}

/** Makes a candidate of a file that is not taken as any task's sidecar. */
export function outOfPlace(entry: Entry, folder?: TaskFolder): Candidate {
  return rootOf(entry.path, TASKS_PATH) === undefined
    ? { role: 'elsewhere', entry, folder: undefined }
    : { role: 'misplaced', entry, folder };
}

/** Returns what is at `path`, given an entry at or below it. Git lists no folders, so one has to be made up. */
function entryAt(path: string, entry: Entry): Entry {
  return entry.path === path ? entry : { path, kind: 'folder', id: '' };
}
