import { join } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { unreadable } from '../files/content.js';
import { existingFolder, readBounded, statOf } from '../files/disk.js';
import { nearest } from '../files/folders.js';
import { feedFile, finish, newHash } from '../files/hash.js';
import { safePath } from '../files/safe-path.js';
import { discover } from '../git/discover.js';
import type { Git } from '../git/runner.js';
import type { Validator } from '../json/explain.js';
import { DOCUMENT_LIMIT, load } from '../json/load.js';
import { ID_PATTERN, ID_RULE } from './schemas.js';

export const PROJECT_FILE = '.embraion/project.yaml';
export const KNOWLEDGE_FILE = '.embraion/knowledge.yaml';
export const STATE_FOLDER = '.embraion/state/';

/** EmbrAIon's own files have a size limit. The project's other files do not. */
const SIZE_LIMITED = /^\.embraion\/(?:state\/|(?:project|knowledge|knowledge-maintenance)\.yaml$)/;

/** An EmbrAIon project. Its methods refuse a path that leaves the project or goes through a symlink. */
export class Project {
  private constructor(
    readonly root: string,
    /** This is undefined if the project is in no usable repository. */
    readonly git: Git | undefined,
  ) {}

  /** Finds the project that holds a folder. As in EmbrAIon, a repository's root wins over a nearer `.embraion`. */
  static async around(start: string = process.cwd()): Promise<Project> {
    const folder = existingFolder(start);
    const found = await discover(folder).catch(() => undefined);
    if (found && !found.location.isBare) return new Project(found.location.top, found.git);
    return new Project(nearest(folder, (at) => statOf(join(at, PROJECT_FILE)) !== undefined) ?? folder, undefined);
  }

  resolve(path: string): string {
    return safePath(this.root, path);
  }

  /** Returns a file's digest, or undefined if there is no regular file at the path. */
  hash(path: string): string | undefined {
    const file = this.resolve(path);
    const stats = statOf(file);
    if (!stats?.isFile()) return undefined;
    if (stats.size > DOCUMENT_LIMIT && SIZE_LIMITED.test(path)) {
      throw new GuardError(`${path}: ${unreadable('too-large', DOCUMENT_LIMIT)}`);
    }
    return finish(feedFile(newHash(), file, stats.size));
  }

  load<T>(path: string, validate: Validator<T>): T {
    return load(path, readBounded(this.resolve(path), DOCUMENT_LIMIT), validate);
  }
}

export function requireId(name: string, id: string): string {
  if (typeof id === 'string' && new RegExp(ID_PATTERN).test(id)) return id;
  throw new GuardError(`The ${name} ${quoted(id)} is refused: it must be ${ID_RULE}.`);
}

export function statePath(kind: 'checkpoints' | 'context' | 'runs' | 'validation', id: string): string {
  return `${STATE_FOLDER}${kind}/${id}.json`;
}
