import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import type { Change } from '../files/tree.js';
import { borrowing, inTemporaryFolder, isCommitId, type Repository } from './repository.js';
import { fieldsOf, type Git, unreadableOutput } from './runner.js';
import { initScratch } from './scratch.js';
import { CommitTree } from './trees.js';

export interface Sides {
  ancestor: string;
  ours: string;
  theirs: string;
}

export interface Merge {
  tree: CommitTree;
  conflicts: string[];
  /** The merged tree with our version of these files. */
  keepingOurs(paths: ReadonlySet<string>): Promise<CommitTree>;
  /** Whether a path is one that Git made up, to keep a file that is in the way of a folder. */
  isSetAside(path: string): boolean;
}

const IDENTITY = { NAME: 'continuation-guard', EMAIL: 'none@example.invalid', DATE: '@0 +0000' };

/**
 * Merges three commits' trees, with no need for their history. It happens in a bare scratch repository
 * that sees no configuration, so that nothing is written to the user's and no merge driver has a say.
 */
export async function withMerge<T>(repo: Repository, sides: Sides, use: (merge: Merge) => Promise<T>): Promise<T> {
  await secureInputs(repo, sides);
  return inTemporaryFolder(async ({ path }) => {
    const bare = await initScratch(unconfigured(repo.git), path, repo.location.objectFormat);
    const git = borrowing(bare, repo.location.objectFolders);
    const standIn = async (commit: string, ...parent: string[]): Promise<string> =>
      (await git.text(['commit-tree', '-m', 'stand-in', ...parent, `${commit}^{tree}`])).trim();
    const ancestor = await standIn(sides.ancestor);
    const tips = await Promise.all([sides.ours, sides.theirs].map((side) => standIn(side, '-p', ancestor)));
    const { id, conflicts } = await mergeTrees(git, tips);

    const suffix = new RegExp(`~(?:${tips.join('|')})(?:_\\d+)?$`);
    const merged = repo.alsoReading(join(path, 'objects'));
    return use({
      tree: new CommitTree(merged, id),
      conflicts: conflicts.map((name) => name.replace(suffix, '')),
      isSetAside: (name) => suffix.test(name),
      keepingOurs: async (paths) => new CommitTree(merged, await patch(git, path, id, sides.ours, paths)),
    });
  });
}

function unconfigured(git: Git): Git {
  const identity = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  );
  return git
    .without(/^GIT_(?:CONFIG|ATTR|MERGE)/)
    .with({ GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' })
    .with(Object.fromEntries(identity))
    .configured([['core.attributesFile', '/dev/null']]);
}

/** A merge reads the files that both sides changed, and those that may be two ends of a rename. */
async function secureInputs(repo: Repository, { ancestor, ours, theirs }: Sides): Promise<void> {
  if (!repo.objects.isPartial) return;
  const changesTo = (side: string): Promise<Change[]> => new CommitTree(repo, side).changesFrom(ancestor);
  const sides = await Promise.all([changesTo(ours), changesTo(theirs)]);
  const ourPaths = new Set(sides[0].map(({ path }) => path));
  const contested = new Set(sides[1].map(({ path }) => path).filter((path) => ourPaths.has(path)));
  const mayRename = sides.some((side) => side.some(({ before }) => !before) && side.some(({ after }) => !after));
  const inputs = sides
    .flat()
    .filter(({ path, before, after }) => contested.has(path) || (mayRename && !(before && after)));
  await repo.objects.secure(inputs.flatMap(({ before, after }) => [before, after]));
}

async function mergeTrees(git: Git, tips: readonly string[]): Promise<{ id: string; conflicts: string[] }> {
  const { succeeded, output } = await git
    .run(['merge-tree', '--write-tree', '-z', '--name-only', ...tips], { mayFail: true })
    .catch((error: Error) => {
      if (!/usage: |unknown rev/.test(error.message)) throw error;
      throw new GuardError(
        'The base has moved, and this Git is too old to tell what that changes. Use Git 2.38 or later.',
      );
    });
  // Git 2.39 adds advice on a submodule's conflict after the last field.
  const [id = '', ...rest] = fieldsOf(output.subarray(0, succeeded ? undefined : output.lastIndexOf(0) + 1));
  if (!isCommitId(id)) throw unreadableOutput();
  if (succeeded) return { id, conflicts: [] };

  // The conflicted files, an empty field, then messages: a count, that many paths, a type and a text.
  // Some conflicts, such as those over a renamed folder, are in the messages only.
  const end = rest.indexOf('');
  const conflicts = new Set(end < 0 ? rest : rest.slice(0, end));
  for (let at = end + 1; end >= 0 && at < rest.length; at += Number(rest[at]) + 3) {
    const paths = rest.slice(at + 1, at + 1 + Number(rest[at]));
    if (rest[at + 1 + paths.length]?.startsWith('CONFLICT')) for (const path of paths) conflicts.add(path);
  }
  if (conflicts.size === 0) throw unreadableOutput();
  return { id, conflicts: [...conflicts] };
}

async function patch(
  bare: Git,
  folder: string,
  tree: string,
  source: string,
  paths: ReadonlySet<string>,
): Promise<string> {
  const git = bare.with({ GIT_INDEX_FILE: join(folder, 'index') });
  const listing = await git.fields(['ls-tree', '-r', '-z', source]);
  const entries = listing.filter((line) => paths.has(line.slice(line.indexOf('\t') + 1)));
  await git.run(['read-tree', tree]);
  await git.run(['update-index', '-z', '--index-info'], { input: `${entries.join('\0')}\0` });
  return (await git.text(['write-tree', '--missing-ok'])).trim();
}
