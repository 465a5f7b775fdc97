import type { ProgressOption } from '../base/progress.js';
import { existingFolder } from '../files/disk.js';
import { listTree } from '../git/listing.js';
import { type Repository, withRepository } from '../git/repository.js';
import { CommitTree } from '../git/trees.js';
import { identityOf, possibleRoots, SIDECAR_NAME } from '../tasks/paths.js';
import { nearestRoot, openTask, openTaskOnDisk, requireDocuments, type Task } from '../tasks/task.js';
import { capsuleDigest } from './capsule.js';
import { codeDigest } from './code.js';
import { commitManifest, contentDigest, type Manifest } from './manifest.js';
import { readWorkingCode } from './working-code.js';
import { rootPath, workingManifest } from './workspace.js';

export interface Digests {
  /** Of the task's five documents. */
  capsuleDigest: string;
  /** Of everything under the root that Git sees and the policy does not block. */
  contentDigest: string;
  /** The same without the task's own sidecar, if that is valid. */
  reviewContentDigest: string;
  /**
   * Of the repository's whole tree, without any task's sidecar and documents. `task verify` records this one.
   * It is null if Git could not stage the working tree.
   */
  codeDigest: string | null;
  /** This is there only if the task's sidecar is not valid, and so was counted in `reviewContentDigest`. */
  countsBrokenSidecar?: true;
}

export interface DigestOptions extends ProgressOption {
  /** Take the files from this commit instead of the working tree. */
  ref?: string;
  /** The root is the nearest folder at or above this one that holds `.wep`. */
  cwd?: string;
}

/** Computes wep's three digests of a task, and the code digest. */
export function computeDigests(taskId: string, { ref, cwd, onProgress }: DigestOptions = {}): Promise<Digests> {
  return withRepository(cwd, async (repo) => {
    if (ref === undefined) {
      const folder = nearestRoot(cwd);
      rootPath(repo, folder);
      const task = await openTaskOnDisk(folder, taskId);
      return digestsOf(
        task,
        () => workingManifest(repo, folder, task.blockedPatterns, onProgress),
        // wep's digests exist even where Git could not stage the tree, as with a nested repository that has no commit.
        () =>
          readWorkingCode(repo).then(
            ({ digest }) => digest,
            () => null,
          ),
      );
    }
    const tree = new CommitTree(repo, await repo.commit(ref));
    const root = await committedRoot(repo, tree, cwd);
    const task = await openTask(tree, root, taskId);
    return digestsOf(
      task,
      () => commitManifest(tree, root, task.blockedPatterns, onProgress),
      async () => codeDigest(await listTree(repo, tree.id)),
    );
  });
}

/** Returns the path, from its root, that a task's review digests leave out. */
export function metadataPath({ folder, sidecar }: Task): string | undefined {
  return sidecar?.status === 'valid' ? `${identityOf(folder).capsulePath}/${SIDECAR_NAME}` : undefined;
}

export async function readCapsuleDigest(task: Task): Promise<string> {
  return capsuleDigest([...(await requireDocuments(task)).values()]);
}

async function digestsOf(
  task: Task,
  list: () => Promise<Manifest>,
  code: () => Promise<string | null>,
): Promise<Digests> {
  const capsule = await readCapsuleDigest(task);
  const [manifest, ofCode] = await Promise.all([list(), code()]);
  return {
    capsuleDigest: capsule,
    contentDigest: contentDigest(manifest),
    reviewContentDigest: contentDigest(manifest, metadataPath(task)),
    codeDigest: ofCode,
    ...(task.sidecar && !metadataPath(task) && { countsBrokenSidecar: true }),
  };
}

/** Returns the nearest root that the commit has, at or above the current folder. */
async function committedRoot(repo: Repository, tree: CommitTree, cwd: string | undefined): Promise<string> {
  const here = repo.location.isBare ? '' : rootPath(repo, existingFolder(cwd ?? process.cwd()));
  const roots = possibleRoots(here);
  const found = await tree.existing(roots.map((root) => `${root}.wep`));
  return roots.find((root) => found.includes(`${root}.wep`)) ?? '';
}
