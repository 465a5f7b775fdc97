import { finding, type StructuralFinding, wholeFile } from '../base/finding.js';
import type { Content } from '../files/content.js';
import { readBounded } from '../files/disk.js';
import { Folders } from '../files/folders.js';
import { type Entry, kindOf } from '../files/tree.js';
import { isPolicy } from '../generated/wep.js';
import { DOCUMENT_LIMIT, tryLoad } from '../json/load.js';
import { notRegularFile } from './obstacles.js';
import { POLICY_PATH, possibleRoots } from './paths.js';

/** A root's `blockedReadPatterns`, or the reason why they cannot be known. */
export type Policy = { patterns: readonly string[]; fault?: undefined } | { fault: StructuralFinding };

/** Looks up the policy of a root. A root need not have one. */
export interface Policies {
  get(root: string): Policy | undefined;
}

export function parsePolicy(entry: Entry, content: Content): Policy {
  const fault = notRegularFile(entry);
  if (fault) return { fault };
  const { value, problem } = tryLoad(content, isPolicy);
  if (value) return { patterns: value.blockedReadPatterns };
  const message = `${problem.message} No sidecar under this .wep is read until the policy is usable.`;
  return { fault: finding('unusable-policy', entry.path, { ...problem, message }) };
}

/** Reads the policies under a folder from the disk, each when it is first asked for. */
export function policiesOnDisk(top: string): Policies {
  const folders = new Folders(top);
  const known = new Map<string, Policy | undefined>();
  const read = (path: string): Policy | undefined => {
    const stats = folders.stat(path);
    return stats && parsePolicy({ path, kind: kindOf(stats), id: '' }, readBounded(`${top}/${path}`, DOCUMENT_LIMIT));
  };
  return {
    get(root) {
      if (!known.has(root)) known.set(root, read(root + POLICY_PATH));
      return known.get(root);
    },
  };
}

/** Returns a finding if the policy of `root` keeps this path from being read. By default that is the nearest policy. */
export function blockedByPolicy(
  policies: Policies,
  path: string,
  root: string = possibleRoots(path).find((folder) => policies.get(folder)) ?? '',
): StructuralFinding | undefined {
  const policy = policies.get(root);
  if (policy?.fault) return policy.fault;
  if (!policy || !isBlocked(policy.patterns, path.slice(root.length))) return undefined;
  const message = `A pattern in ${root}${POLICY_PATH} blocks this path. Narrow the pattern, or rename the folder.`;
  return finding('blocked-path', path, wholeFile(message));
}

/** Whether one of wep's `blockedReadPatterns` covers a path, which is given from its root. They are not globs. */
export function isBlocked(patterns: readonly string[], path: string): boolean {
  return patterns.some((pattern) => {
    // Every kind of pattern needs its fixed text somewhere in the path, and nearly all paths lack it.
    if (!path.includes(pattern.slice(1, -1))) return false;
    const parts = path.split('/');
    if (pattern.endsWith('/')) return parts.includes(pattern.slice(0, -1)) || path.startsWith(pattern);
    if (pattern.startsWith('*.')) return parts.some((part) => part.endsWith(pattern.slice(1)));
    if (pattern.endsWith('.*')) return parts.some((part) => part.startsWith(pattern.slice(0, -1)));
    return parts.includes(pattern) || path === pattern;
  });
}
