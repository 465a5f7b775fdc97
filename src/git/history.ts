import { GuardError } from '../base/guard-error.js';
import type { Repository } from './repository.js';

/** Questions about ancestry. The action answers them without a clone. */
export interface History {
  /** All of them: a criss-cross history has several, and unrelated histories none. */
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

  /** Undefined where a shallow clone's cut lies between the two, since a later merge base may be behind it. */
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

/** The commit that tells what `commit` changed since it left `base`, if there is one to be found. */
export async function forkPoint(repo: Repository, base: string, commit: string): Promise<string | undefined> {
  return (await new LocalHistory(repo).findMergeBases(base, commit))?.[0];
}
