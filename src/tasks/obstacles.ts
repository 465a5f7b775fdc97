import { type Finding, finding, wholeFile } from '../base/finding.js';
import { series } from '../base/phrases.js';
import type { Content } from '../files/content.js';
import type { Kind } from '../files/tree.js';
import { isPolicy } from '../generated/settings.js';
import { tryLoad } from '../json/load.js';
import type { Candidate, Layout } from './layout.js';
import { folderName, type Place, POLICY_PATH, SIDECAR_NAME } from './paths.js';
import { isBlocked } from './policy.js';

// What stops wep before it looks at a sidecar's content. Each gives the status `error`.

/** A root's blocked patterns, or why they cannot be known. */
export type RootPolicy = { patterns: readonly string[]; fault?: undefined } | { fault: Finding };

const NOT_A_FILE: Record<Exclude<Kind, 'file'>, string> = {
  symlink: 'This is a symlink, which wep does not follow. Put the real file or folder here.',
  submodule: 'This is a submodule or a nested repository. It must be a regular file.',
  folder: 'This is a folder. It must be a regular file.',
  device: 'This is a FIFO, socket or device. It must be a regular file.',
  unmerged: 'This file has an unresolved merge conflict. Resolve it, then run git add.',
};

export function notAFile(path: string, kind: Kind): Finding | undefined {
  return kind === 'file' ? undefined : finding('not-regular-file', path, wholeFile(NOT_A_FILE[kind]));
}

export function readPolicy(path: string, kind: Kind, content: Content): RootPolicy {
  const fault = notAFile(path, kind);
  if (fault) return { fault };
  const { value, problem } = tryLoad(content, isPolicy);
  if (value) return { patterns: value.blockedReadPatterns };
  const message = `${problem.message} No sidecar of this root is read until the policy is usable.`;
  return { fault: finding('unusable-policy', path, { ...problem, message }) };
}

/** Why a file in this root may not be read. */
export function forbidden(path: string, root: string, policy: RootPolicy | undefined): Finding | undefined {
  if (policy?.fault) return policy.fault;
  if (!policy || !isBlocked(policy.patterns, path.slice(root.length))) return undefined;
  const message = `A pattern in ${root}${POLICY_PATH} blocks this path. Narrow the pattern, or rename the folder.`;
  return finding('blocked-path', path, wholeFile(message));
}

/** Why wep cannot tell which folder a task is in, reported at `path`. */
export function ambiguous(path: string, place: Place, layout: Layout): Finding | undefined {
  const claimants = layout.claimants(place);
  if (claimants.length > 1) {
    const others = claimants.filter((other) => other.path !== place.path).slice(0, 3);
    return duplicateTask(path, `${place.taskId} is also the ID of ${series(others.map(folderName))}.`);
  }
  if (!folderName(place).includes('\\')) return undefined;
  return finding('blocked-path', path, wholeFile('wep refuses a task folder with a backslash in its name. Rename it.'));
}

export function duplicateTask(path: string, clash: string): Finding {
  const remedy = "Give one of them an unused number, in the folder's name and in its sidecar.";
  return finding('duplicate-task', path, wholeFile(`${clash} ${remedy}`));
}

export function misplaced({ entry, folder }: Candidate): Finding {
  const isOnlyCase = folder && entry.path.toLowerCase() === `${folder.path}/${SIDECAR_NAME}`.toLowerCase();
  const message = isOnlyCase
    ? `The name must be "${SIDECAR_NAME}", in lower case. Rename it with git mv.`
    : `wep will not find this file. Move it to .wep/tasks/TASK-<digits>-<slug>/${SIDECAR_NAME}, or, if it is a fixture, list it under "exclude" in .continuation-guard.json.`;
  return finding('misplaced', entry.path, wholeFile(message));
}
