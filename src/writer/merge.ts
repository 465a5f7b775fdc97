import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readBounded } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { encodePath } from '../files/path-bytes.js';
import { readAll } from '../files/tree.js';
import { type Conflict, conflictsIn, markResolved } from '../git/conflicts.js';
import { discover } from '../git/discover.js';
import { Repository, withRepository } from '../git/repository.js';
import { IndexTree } from '../git/trees.js';
import { hasConflictMarkers } from '../sidecar/markers.js';
import { keepSide, mergeSidecars } from '../sidecar/merge-files.js';
import type { Side } from '../sidecar/merge-runs.js';
import { roomNotices } from '../sidecar/room.js';
import { identityOf, SIDECAR_PATHSPECS, type TaskRef, taskOfSidecar } from '../tasks/paths.js';
import { blockedByPolicy, policiesOnDisk } from '../tasks/policy.js';
import { type Draft, withDraft } from './draft.js';
import type { WriteOptions } from './write.js';

export interface MergeOptions extends WriteOptions {
  /** The side that wins a real conflict. As in Git, `ours` in a rebase is the branch that is rebased onto. */
  favour?: Side | undefined;
}

export interface MergeResult {
  /** The sidecars that were resolved and staged. Paths are relative to the top of the repository. */
  merged: string[];
  /** The sidecars that are still in conflict, each with the cause and the remedy. */
  conflicts: { path: string; reason: string }[];
}

/** A side is read up to this size, far past what is valid, so that conflict markers can show all of it. */
const LARGEST_SIDE = 1 << 24;

const BY_HAND = 'Resolve it by hand, and run git add.';
const BY_SIDE = 'Run the command again with --ours or --theirs.';
const BY_OTHER_SIDE = 'Try the other flag, or resolve it by hand and run git add.';
const EDITED =
  'It was edited after the conflict. Run git add to keep that, or git checkout --merge on it to start again.';

/** Resolves the sidecars that are in conflict in the index, in any root, and stages them. */
export function mergeTasks(options: MergeOptions = {}): Promise<MergeResult> {
  return withRepository(options.cwd, async (repo) => {
    const top = repo.requireWorkingTree();
    // In a partial clone, `repo` keeps new objects in a temporary folder, but a staged file must last.
    const { git, location } = repo.isPartial ? await discover(options.cwd) : repo;
    const result: MergeResult = { merged: [], conflicts: [] };
    for (const conflict of await conflictsIn(repo, SIDECAR_PATHSPECS)) {
      const { path } = conflict;
      const task = taskOfSidecar(path);
      if (!task) continue;
      const reason =
        obstacleAt(top, task, conflict) ??
        (await withDraft(join(top, task.root), (draft) => resolveOnDisk(repo, task, conflict, draft, options)));
      if (reason) {
        result.conflicts.push({ path, reason });
      } else {
        await markResolved(new Repository(git, location), path);
        result.merged.push(path);
      }
    }
    return result;
  });
}

function obstacleAt(top: string, task: TaskRef, { path }: Conflict): string | undefined {
  if (new Folders(top).above(path) !== 'folder') return `Its folder is gone, or is a symlink. ${BY_HAND}`;
  return blockedByPolicy(policiesOnDisk(top), path, task.root)?.message;
}

/** Returns the reason why the sidecar is still in conflict, if it is. */
async function resolveOnDisk(
  repo: Repository,
  task: TaskRef,
  conflict: Conflict,
  draft: Draft,
  { favour, onNotice }: MergeOptions,
): Promise<string | undefined> {
  const file = `${repo.location.top}/${conflict.path}`;
  const entries = [conflict.base, conflict.ours, conflict.theirs];
  const contents = await readAll(
    new IndexTree(repo),
    entries.filter((entry) => !!entry),
    LARGEST_SIDE,
  );
  const [base, ours, theirs] = entries.map((entry) => entry && (contents.get(entry) ?? 'not-regular'));
  const onDisk = readBounded(file, LARGEST_SIDE);
  const isUnusable = typeof base === 'string' || typeof ours === 'string' || typeof theirs === 'string';
  if (isUnusable || (typeof onDisk === 'string' && onDisk !== 'absent')) {
    return `A version of it is not a regular file of a usable size. ${BY_HAND}`;
  }

  if (!ours || !theirs) {
    if (!favour) return oneSided(ours ? 'ours' : 'theirs');
    const chosen = { ours, theirs }[favour];
    const kept = chosen && (await keepSide(chosen, identityOf(task)));
    if (isEdited(onDisk, [ours, theirs, kept])) return EDITED;
    if (chosen && !kept) return `The side that you chose is not valid. ${BY_HAND}`;
    if (kept) await draft.replace(file, kept);
    else rmSync(encodePath(file), { force: true });
    return undefined;
  }

  const merged = await mergeSidecars({ base, ours, theirs }, identityOf(task), favour);
  // Git leaves our side or markers in the file. Their side or no file is someone's choice, which only a flag overrules.
  if (isEdited(onDisk, [ours, merged.bytes, favour && theirs]) || (onDisk === 'absent' && !favour)) return EDITED;
  if (merged.conflict === undefined) {
    await draft.replace(file, merged.bytes);
    for (const notice of roomNotices(merged, conflict.path)) onNotice?.(notice);
    return undefined;
  }
  // A merge driver that crashed leaves our side alone in the file, which `git add` would accept.
  if (!hasConflictMarkers(String(onDisk))) await draft.replace(file, merged.bytes);
  return `It cannot be merged, because ${merged.conflict}. ${favour ? BY_OTHER_SIDE : BY_SIDE}`;
}

/** One of the flags deletes a record here, so the user is told which. */
function oneSided(holder: Side): string {
  const [keep, drop] = holder === 'ours' ? ['--ours', '--theirs'] : ['--theirs', '--ours'];
  const remedy = `Run the command again with ${keep} to keep it in this folder, or with ${drop} to delete it.`;
  return `One side wrote to it, and the other deleted it or moved its folder. ${remedy}`;
}

/** Whether someone has resolved the file already: it has no markers, and is none of the versions that we know. */
function isEdited(onDisk: Buffer | 'absent', known: readonly (Buffer | undefined)[]): boolean {
  const textOf = (bytes: Buffer | undefined): string | undefined => bytes?.toString().replaceAll('\r\n', '\n');
  return onDisk !== 'absent' && !hasConflictMarkers(String(onDisk)) && !known.map(textOf).includes(textOf(onDisk));
}
