import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { codeDigest } from '../digests/code.js';
import { commitManifest, type Manifest } from '../digests/manifest.js';
import { requireCommittableCode } from '../digests/working-code.js';
import { workingManifest } from '../digests/workspace.js';
import { listIndex, listTree } from '../git/listing.js';
import { CommitTree, type GitTree, IndexTree } from '../git/trees.js';

/** Computes the code digest of a commit, the index or the working tree. */
export async function codeDigestOf(tree: GitTree): Promise<string> {
  if (tree instanceof CommitTree) return codeDigest(await listTree(tree.repo, tree.id));
  if (tree instanceof IndexTree) {
    const entries = await listIndex(tree.repo);
    if (!entries) throw new GuardError('The index has unresolved conflicts.');
    return codeDigest(entries);
  }
  return (await requireCommittableCode(tree.repo)).digest;
}

/** Computes wep's manifest of one root. It reads every file under that root, one piece at a time. */
export async function manifestOf(tree: GitTree, root: string, blockedPatterns: readonly string[]): Promise<Manifest> {
  if (tree instanceof CommitTree || tree instanceof IndexTree) return commitManifest(tree, root, blockedPatterns);
  return workingManifest(tree.repo, join(tree.repo.location.top, root, '.'), blockedPatterns);
}
