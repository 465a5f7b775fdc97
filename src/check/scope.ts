import { resolve } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { existingFolder } from '../files/disk.js';
import { pathBelow, realPath } from '../files/folders.js';
import type { Repository } from '../git/repository.js';
import { isTaskId, pathspecsUnder, RECORD_PATHSPECS, taskKey, tasksAround } from '../tasks/paths.js';
import { nearestRootPrefix } from '../tasks/roots.js';

/** The part of a tree that the arguments of `check` name. */
export interface Scope {
  /** These cover all that is needed to check that part. */
  pathspecs: readonly string[];
  includes(path: string): boolean;
  /** Throws if an argument matches none of these paths. */
  requireMatches(paths: readonly string[]): void;
}

interface Filter {
  argument: string;
  /** Every path that the argument needs starts with this. An empty prefix means the whole tree. */
  prefix: string;
  includes(path: string): boolean;
}

/** Turns task IDs and paths, which are relative to `cwd`, into a scope. */
export async function scopeOf(repo: Repository, cwd: string | undefined, args: readonly string[]): Promise<Scope> {
  const here = existingFolder(cwd ?? process.cwd());
  const { top } = repo.location;
  // The repository may have been reached through a symlink, which an absolute path then holds.
  const fromTop = (path: string): string | undefined =>
    pathBelow(top, resolve(here, path)) ?? pathBelow(top, realPath(resolve(here, path)));
  const root = args.some((argument) => isTaskId(argument.toUpperCase()))
    ? await nearestRootPrefix(repo, fromTop('.') ?? '')
    : undefined;
  const filters = args.map((argument) =>
    isTaskId(argument.toUpperCase()) ? taskFilter(argument, root) : pathFilter(argument, fromTop(argument)),
  );
  const prefixes = filters.map(({ prefix }) => prefix);
  return {
    pathspecs: prefixes.includes('') ? RECORD_PATHSPECS : pathspecsUnder(prefixes),
    includes: (path) => filters.some((filter) => filter.includes(path)),
    requireMatches(paths) {
      const unmatched = filters.find((filter) => !paths.some(filter.includes));
      if (!unmatched) return;
      throw new GuardError(`${quoted(unmatched.argument)} matches no task or sidecar. Check the ID or the path.`);
    },
  };
}

/** Outside any root, an ID names that task in every root. */
function taskFilter(argument: string, root: string | undefined): Filter {
  const taskId = argument.toUpperCase();
  return {
    argument,
    prefix: root === undefined ? '' : taskKey({ root, taskId }),
    includes: (path) => tasksAround(path).some((task) => task.taskId === taskId && task.root === (root ?? task.root)),
  };
}

function pathFilter(argument: string, named: string | undefined): Filter {
  if (named === undefined) throw new GuardError(`${quoted(argument)} is outside this repository.`);
  // A sidecar's status depends on its whole folder, and on any other folder with the same ID.
  const [task] = tasksAround(named);
  return {
    argument,
    prefix: task ? taskKey(task) : named,
    includes: (path) => named === '' || `${path}/`.startsWith(`${named}/`),
  };
}
