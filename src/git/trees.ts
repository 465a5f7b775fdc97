import type { Content } from '../files/content.js';
import type { Change, Entry, Tree } from '../files/tree.js';
import { parseChanges, pathspecsFor, RAW_DIFF } from './changes.js';
import type { Repository } from './repository.js';

/** A tree that Git can compare with a commit. */
export interface GitTree extends Tree {
  readonly repo: Repository;
  changesFrom(commit: string): Promise<Change[]>;
  /** Announces later reads, so that a partial clone can download their files along with the next. */
  expect(entries: readonly Entry[]): void;
}

/** A tree whose files are all Git objects. Its listing is its difference from the empty tree. */
abstract class StoredTree implements GitTree {
  constructor(readonly repo: Repository) {}

  protected abstract diffCommand(from: string): string[];

  async list(prefixes?: readonly string[]): Promise<Entry[]> {
    return this.entries(pathspecsFor(prefixes));
  }

  /** With no pathspecs, the whole tree. */
  async entries(pathspecs: readonly string[]): Promise<Entry[]> {
    return (await this.changesFrom(this.repo.emptyTree, pathspecs)).flatMap(({ after }) => after ?? []);
  }

  read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    return this.repo.objects.read(entries, limit);
  }

  expect(entries: readonly Entry[]): void {
    this.repo.objects.expect(entries);
  }

  async changesFrom(commit: string, pathspecs: readonly string[] = []): Promise<Change[]> {
    return parseChanges(await this.repo.git.fields([...this.diffCommand(commit), '--', ...pathspecs]));
  }
}

export class CommitTree extends StoredTree {
  /** `id` names a commit or a tree. */
  constructor(
    repo: Repository,
    readonly id: string,
  ) {
    super(repo);
  }

  protected diffCommand(from: string): string[] {
    return ['diff-tree', '-r', ...RAW_DIFF, from, this.id];
  }
}

/** What a commit made now would hold. */
export class IndexTree extends StoredTree {
  constructor(repo: Repository) {
    super(repo);
    // Where there is no working tree, Git would show an empty index.
    repo.requireWorkingTree();
  }

  protected diffCommand(from: string): string[] {
    // An entry from `git add -N` is in the index, but is not committed.
    return ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF, from];
  }
}
