import { isError } from '../base/finding.js';
import type { CheckResult, FailOn } from '../check/result.js';
import type { Review } from '../review/assessment.js';
import type { Finding } from '../rules/registry.js';

/** All that the action's summary, annotations and outputs are made from. */
export interface Outcome {
  check: CheckResult;
  review: Review;
  head: string;
  repositoryUrl: string;
  /** There is none for a push or a merge group, which no reviewer reads. */
  pullRequest: number | undefined;
  /** The other pull requests that have this head, and keep its status from `success`. */
  heldBackBy: number[];
  failOn: FailOn;
}

/** Puts errors before warnings and changed files first, and lists each file once before any twice. */
export function byUrgency(findings: readonly Finding[], { changedPaths }: CheckResult): Finding[] {
  const counts = new Map<string, number>();
  return findings
    .map((found) => {
      const key = `${found.severity} ${found.path}`;
      const nth = counts.get(key) ?? 0;
      counts.set(key, nth + 1);
      return { found, rank: Number(!isError(found)) * 1000 + nth * 2 + Number(!changedPaths.has(found.path)) };
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ found }) => found);
}
