import { join } from 'node:path';
import { inTemporaryFolder } from '../files/temporary.js';
import type { Change } from '../files/tree.js';
import { unreadableOutput } from './errors.js';
import { isCommitId } from './ids.js';
import { borrowing, type Repository } from './repository.js';
import { fieldsOf, type Git } from './runner.js';
import { initScratch } from './scratch.js';
import { CommitTree } from './trees.js';

/** The three inputs of a merge, each a commit or a tree. */
export interface Sides {
  ancestor: string;
  ours: string;
  theirs: string;
}

export interface Merge {
  tree: CommitTree;
  conflicts: string[];
  /** Whether Git made this path up, to keep a file that was in the way of a folder. */
  isSetAside(path: string): boolean;
}

const IDENTITY = { NAME: 'continuation-guard', EMAIL: 'none@example.invalid', DATE: '@0 +0000' };

/**
 * Merges trees without their history. It works in a bare scratch repository that borrows the objects and sees no
 * configuration, so that nothing is written to the user's repository and no merge driver changes the result.
 */
export class Merger {
  private constructor(
    /** A view of the user's repository that can also read the merged trees. */
    readonly repo: Repository,
    private readonly scratch: Git,
  ) {}

  static use<T>(repo: Repository, use: (merger: Merger) => Promise<T>): Promise<T> {
    return inTemporaryFolder(async (folder) => {
      const bare = await initScratch(unconfigured(repo.git), folder, repo.location.objectFormat);
      return use(new Merger(repo.alsoReading(join(folder, 'objects')), borrowing(bare, repo.location.objectFolders)));
    });
  }

  async merge(sides: Sides): Promise<Merge> {
    await prefetchInputs(this.repo, sides);
    const ancestor = await this.#standInFor(sides.ancestor);
    const tips = await Promise.all([sides.ours, sides.theirs].map((side) => this.#standInFor(side, ancestor)));
    const command = ['merge-tree', '--write-tree', '-z', '--name-only', ...tips];
    const { id, conflicts } = parseMerge(await this.scratch.run(command, { mayFail: true }));

    const suffix = new RegExp(`~(?:${tips.join('|')})(?:_\\d+)?$`);
    return {
      tree: new CommitTree(this.repo, id),
      conflicts: conflicts.map((path) => path.replace(suffix, '')),
      isSetAside: (path) => suffix.test(path),
    };
  }

  /** Returns `tree` with the versions of these files that `source` has. */
  async withFilesFrom(tree: CommitTree, source: string, paths: ReadonlySet<string>): Promise<CommitTree> {
    if (paths.size === 0) return tree;
    const git = this.scratch.with({ GIT_INDEX_FILE: join(this.scratch.folder, 'index') });
    const listing = await git.fields(['ls-tree', '-r', '-z', source]);
    const entries = listing.filter((line) => paths.has(line.slice(line.indexOf('\t') + 1)));
    await git.run(['read-tree', tree.id]);
    await git.run(['update-index', '-z', '--index-info'], { input: `${entries.join('\0')}\0` });
    return new CommitTree(this.repo, (await git.text(['write-tree', '--missing-ok'])).trim());
  }

  /** Makes a commit that has this tree and no other history. */
  async #standInFor(treeish: string, parent?: string): Promise<string> {
    const parents = parent ? ['-p', parent] : [];
    return (await this.scratch.text(['commit-tree', '-m', 'stand-in', ...parents, `${treeish}^{tree}`])).trim();
  }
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

/** A merge reads the files that both sides changed, and those that may be the two ends of a rename. */
async function prefetchInputs(repo: Repository, { ancestor, ours, theirs }: Sides): Promise<void> {
  if (!repo.isPartial) return;
  const changesTo = (side: string): Promise<Change[]> => new CommitTree(repo, side).changesFrom(ancestor);
  const sides = await Promise.all([changesTo(ours), changesTo(theirs)]);
  const ourPaths = new Set(sides[0].map(({ path }) => path));
  const contested = new Set(sides[1].map(({ path }) => path).filter((path) => ourPaths.has(path)));
  const mayRename = sides.some((side) => side.some(({ before }) => !before) && side.some(({ after }) => !after));
  const inputs = sides
    .flat()
    .filter(({ path, before, after }) => contested.has(path) || (mayRename && !(before && after)));
  await repo.prefetch(inputs.flatMap(({ before, after }) => [before, after]));
}

function parseMerge({ succeeded, output }: { succeeded: boolean; output: Buffer }): {
  id: string;
  conflicts: string[];
} {
  // Git 2.39 adds advice on a submodule's conflict after the last field.
  const [id = '', ...rest] = fieldsOf(output.subarray(0, succeeded ? undefined : output.lastIndexOf(0) + 1));
  if (!isCommitId(id)) throw unreadableOutput();
  if (succeeded) return { id, conflicts: [] };

  // Git prints the conflicted files, an empty field, and then messages. A message is a count, that many paths, a
  // type and a text. Some conflicts, such as those over a renamed folder, are only in the messages.
  const end = rest.indexOf('');
  const conflicts = new Set(end < 0 ? rest : rest.slice(0, end));
  for (let at = end + 1; end >= 0 && at < rest.length; at += Number(rest[at]) + 3) {
    const paths = rest.slice(at + 1, at + 1 + Number(rest[at]));
    if (rest[at + 1 + paths.length]?.startsWith('CONFLICT')) for (const path of paths) conflicts.add(path);
  }
  if (conflicts.size === 0) throw unreadableOutput();
  return { id, conflicts: [...conflicts] };
}
