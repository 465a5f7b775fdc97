import { delimiter, join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { namesIn, readBounded, statOf } from '../files/disk.js';
import type { Entry } from '../files/tree.js';
import { discover, type Location } from './discover.js';
import { fetchMissingBlobs } from './fetch.js';
import { isCommitId } from './ids.js';
import type { Git } from './runner.js';

const EMPTY_TREES: Record<Location['objectFormat'], string> = {
  sha1: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  sha256: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

/** Downloads those of the blobs that a partial clone lacks, in one request. */
export type BlobDownloader = (git: Git, ids: readonly string[]) => Promise<void>;

export class Repository {
  /** Only a partial clone has a `download`. */
  constructor(
    readonly git: Git,
    readonly location: Location,
    private readonly download?: BlobDownloader,
  ) {}

  get emptyTree(): string {
    return EMPTY_TREES[this.location.objectFormat];
  }

  get isPartial(): boolean {
    return this.download !== undefined;
  }

  /** Returns the working tree's root, for commands that cannot do without one. */
  requireWorkingTree(): string {
    if (!this.location.isBare) return this.location.top;
    throw new GuardError('There is no working tree here. Run the command in a checkout, or name a commit.');
  }

  requireSupportedGit(): Promise<void> {
    return this.git.requireSupportedVersion();
  }

  async findCommit(revision: string): Promise<string | undefined> {
    if (revision === 'HEAD') return this.location.head;
    const verify = async (name: string): Promise<string | undefined> =>
      (await this.git.lines(['rev-parse', '--verify', '--quiet', '--end-of-options', name], { mayFail: true }))[0];
    // A search such as `:/fix` would take the suffix for part of its text.
    const id = await verify(`${revision.startsWith(':') ? await verify(revision) : revision}^{commit}`);
    return id !== undefined && isCommitId(id) ? id : undefined;
  }

  async commit(revision: string): Promise<string> {
    const id = await this.findCommit(revision);
    if (id) return id;
    throw new GuardError(`${quoted(revision)} is not a commit in this repository. Check the name, or fetch it.`);
  }

  /** Returns the parents that a commit made now would have. */
  async pendingParents(): Promise<string[]> {
    const mergeHead = readBounded(join(this.location.gitFolder, 'MERGE_HEAD'), 1 << 16);
    // `pre-merge-commit` runs before MERGE_HEAD is written, but Git names the other sides in the environment.
    const others =
      typeof mergeHead === 'string'
        ? Object.keys(process.env).map((name) => name.replace(/^GITHEAD_/, ''))
        : mergeHead.toString().split('\n');
    const found = await Promise.all(['HEAD', ...others.filter(isCommitId)].map((name) => this.findCommit(name)));
    return found.filter((id) => id !== undefined);
  }

  /** Downloads these blobs together. A partial clone would otherwise make one request for each. */
  async prefetch(entries: readonly (Entry | undefined)[]): Promise<void> {
    if (!this.download) return;
    const ids = entries.flatMap((entry) => (entry?.kind === 'file' || entry?.kind === 'symlink' ? entry.id : []));
    if (ids.length > 0) await this.download(this.git, [...new Set(ids)]);
  }

  /** Returns a view of this repository that also finds the objects in another folder. */
  alsoReading(objectFolder: string): Repository {
    return new Repository(borrowing(this.git, [objectFolder]), this.location, this.download);
  }

  /** Gives `use` a view of this repository that keeps all new objects, made or downloaded, in a temporary folder. */
  async withTemporaryObjects<T>(use: (view: Repository, folder: string) => Promise<T>): Promise<T> {
    const { inTemporaryFolder } = await import('../files/temporary.js');
    return inTemporaryFolder((folder) => {
      const { objectFolders } = this.location;
      const git = borrowing(this.git, objectFolders).with({ GIT_OBJECT_DIRECTORY: folder });
      const location = { ...this.location, objectFolders: [folder, ...objectFolders] };
      return use(new Repository(git, location, this.download), folder);
    });
  }
}

/** Returns a Git that can also read the objects in these folders. */
export function borrowing(git: Git, objectFolders: readonly string[]): Git {
  const folders = [...objectFolders.map(quoted), git.environment.GIT_ALTERNATE_OBJECT_DIRECTORIES];
  return git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.filter(Boolean).join(delimiter) });
}

/** Opens the repository around a folder. Nothing in it is written, not even by a partial clone's downloads. */
export async function withRepository<T>(cwd: string | undefined, use: (repo: Repository) => Promise<T>): Promise<T> {
  const { git, location } = await discover(cwd);
  const packs = join(location.objectFolders[0] as string, 'pack');
  const isPartial = statOf(packs)?.isDirectory() && namesIn(packs).some((name) => name.endsWith('.promisor'));
  if (!isPartial) return use(new Repository(git, location));
  return new Repository(git, location, fetchMissingBlobs).withTemporaryObjects(use);
}
