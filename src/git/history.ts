import { GuardError } from '../base/guard-error.js';
import type { Repository } from './repository.js';

/** Questions about ancestry. The action answers them without a clone. */
export interface History {
  /** Returns every merge base. A criss-cross history has several, and unrelated histories have none. */
  mergeBases(base: string, commit: string): Promise<string[]>;
  isAncestor(older: string, newer: string): Promise<boolean>;
}

export class LocalHistory implements History {
  constructor(private readonly repo: Repository) {}

  async mergeBases(base: string, commit: string): Promise<string[]> {
    const bases = await this.findMergeBases(base, commit);
    if (bases) return bases;
    throw new GuardError('This clone is too shallow to tell the merge base. Run git fetch --unshallow.');
  }

  /** Returns undefined if a shallow clone is cut off between the two, since the true merge base may be hidden. */
  async findMergeBases(base: string, commit: string): Promise<string[] | undefined> {
    const { git, location } = this.repo;
    if (location.isShallow && (await git.text(['rev-list', '-1', '--max-parents=0', `${base}...${commit}`, '--']))) {
      return undefined;
    }
    return git.lines(['merge-base', '--all', base, commit], { mayFail: true });
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.repo.git.run(['merge-base', '--is-ancestor', older, newer], { mayFail: true })).succeeded;
  }
}

/** Returns a merge base of the two, or undefined if there is none or the clone is too shallow to tell. */
export async function forkPoint(repo: Repository, base: string, commit: string): Promise<string | undefined> {
  return (await new LocalHistory(repo).findMergeBases(base, commit))?.[0];
}
