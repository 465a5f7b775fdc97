import type { Content } from '../files/content.js';
import type { Change, Entry, Tree } from '../files/tree.js';
import { parseChanges, pathspecsFor, RAW_DIFF } from './changes.js';
import type { Repository } from './repository.js';

/** A tree that Git can compare with a commit. */
export interface GitTree extends Tree {
  readonly repo: Repository;
  changesFrom(commit: string): Promise<Change[]>;
  /** Announces later reads, so that one Git command can prepare them all. */
  expect(entries: readonly Entry[]): void;
}

/** A tree whose files are all Git objects. Its listing is its difference from the empty tree. */
abstract class StoredTree implements GitTree {
  readonly #diffs = new Map<string, Promise<Change[]>>();

  constructor(readonly repo: Repository) {}

  protected abstract diffCommand(from: string): string[];

  async list(prefixes?: readonly string[]): Promise<Entry[]> {
    return this.entries(pathspecsFor(prefixes));
  }

  /** With no pathspecs, the whole tree. */
  async entries(pathspecs: readonly string[]): Promise<Entry[]> {
    return (await this.changesFrom(this.repo.emptyTree, pathspecs)).map(({ after }) => after as Entry);
  }

  read(entries: readonly Entry[], limit: number): AsyncGenerator<Content> {
    return this.repo.objects.read(entries, limit);
  }

  expect(entries: readonly Entry[]): void {
    this.repo.objects.expect(entries);
  }

  changesFrom(commit: string, pathspecs: readonly string[] = []): Promise<Change[]> {
    const command = [...this.diffCommand(commit), '--', ...pathspecs];
    const key = command.join('\0');
    const changes = this.#diffs.get(key) ?? this.repo.git.fields(command).then(parseChanges);
    this.#diffs.set(key, changes);
    return changes;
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
