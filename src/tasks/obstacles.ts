import { finding, type StructuralFinding, wholeFile } from '../base/finding.js';
import { series } from '../base/phrases.js';
import { taskCommand } from '../base/refusal.js';
import type { Entry, Kind } from '../files/tree.js';
import type { Candidate, Layout } from './layout.js';
import { CONFIG_PATH, folderName, SIDECAR_NAME, type TaskRef, taskOfSidecar } from './paths.js';

// These findings are about where a sidecar is and what kind of file it is, not about its content.

const NOT_REGULAR: Record<Exclude<Kind, 'file'>, string> = {
  symlink: 'This is a symlink, which wep does not follow. Put the real file or folder here.',
  submodule: 'This is a submodule or a nested repository. It must be a regular file.',
  folder: 'This is a folder. It must be a regular file.',
  device: 'This is a FIFO, socket or device. It must be a regular file.',
  unmerged: 'This file has an unresolved merge conflict. Resolve it, then run git add.',
};

const UNMERGED_SIDECAR = `This file has an unresolved merge conflict. Run ${taskCommand('merge')}.`;

export function notRegularFile({ path, kind }: Entry): StructuralFinding | undefined {
  if (kind === 'file') return undefined;
  const message = kind === 'unmerged' && taskOfSidecar(path) ? UNMERGED_SIDECAR : NOT_REGULAR[kind];
  return finding('not-regular-file', path, wholeFile(message));
}

/** Returns a finding at `path` if wep cannot open the task's folder: its ID is used twice, or its name is refused. */
export function unusableFolder(path: string, task: TaskRef, layout: Layout): StructuralFinding | undefined {
  const folders = layout.foldersOf(task);
  if (folders.length > 1) {
    const others = folders.filter((other) => other.path !== task.path).slice(0, 3);
    return duplicateTask(path, task, `${task.taskId} is also the ID of ${series(others.map(folderName))}.`);
  }
  if (!task.path.includes('\\', task.root.length)) return undefined;
  return finding('blocked-path', path, wholeFile('wep refuses a task folder with a backslash in its name. Rename it.'));
}

export function duplicateTask(path: string, task: TaskRef, cause: string): StructuralFinding {
  // The name is shown in a command only if no shell could read anything into it.
  const folder = /^[\w./-]+$/.test(task.path) ? task.path : 'FOLDER';
  const remedy = `To give this one an unused number, run ${taskCommand('renumber', folder)}.`;
  return finding('duplicate-task', path, wholeFile(`${cause} ${remedy}`));
}

export function misplaced({ entry, folder }: Candidate): StructuralFinding {
  const differsOnlyInCase = folder && entry.path.toLowerCase() === `${folder.path}/${SIDECAR_NAME}`.toLowerCase();
  const message = differsOnlyInCase
    ? `The name must be "${SIDECAR_NAME}", in lower case. Rename it with git mv.`
    : `wep will not find this file. Move it to .wep/tasks/TASK-<digits>-<slug>/${SIDECAR_NAME}, or, if it is a fixture, list it under "exclude" in ${CONFIG_PATH}.`;
  return finding('misplaced', entry.path, wholeFile(message));
}
