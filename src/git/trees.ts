import type { Content } from '../files/content.js';
import type { Change, Entry, ReadRequest, Tree } from '../files/tree.js';
import { readBlobs } from './blobs.js';
import { INDEX_DIFF, parseChanges, RAW_DIFF } from './changes.js';
import type { Repository } from './repository.js';

/** A tree that Git can compare with a commit. */
export interface GitTree extends Tree {
  readonly repo: Repository;
  changesFrom(commit: string): Promise<Change[]>;
}

/** A tree whose files are all Git objects. Its listing is its difference from the empty tree. */
abstract class StoredTree implements GitTree {
  /** The tree cannot change, so Git is asked each question once. */
  readonly #diffs = new Map<string, Promise<Change[]>>();

  constructor(readonly repo: Repository) {}

  protected abstract diffCommand(from: string): string[];

  /** With no pathspecs, it lists the whole tree. */
  async list(pathspecs: readonly string[]): Promise<Entry[]> {
    return (await this.changesFrom(this.repo.emptyTree, pathspecs)).map(({ after }) => after as Entry);
  }

  read(requests: readonly ReadRequest[]): AsyncIterable<Content[]> {
    return readBlobs(this.repo, requests);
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

  /** Returns those of the paths at which this tree has a file or a folder. */
  existing(paths: readonly string[]): Promise<string[]> {
    const pathspecs = paths.map((path) => `:(literal)${path}`);
    return this.repo.git.fields(['ls-tree', '-z', '--name-only', this.id, '--', ...pathspecs]);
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
    return [...INDEX_DIFF, from];
  }
}
