import type { Problem } from '../base/finding.js';
import type { Continuation, Execution, PastExecution } from '../generated/sidecar.js';
import { type Node, pathTo } from '../json/outline.js';
import type { JsonPath, Source } from '../json/source.js';
import { fieldNames } from '../json/vocabulary.js';
import { sidecarSchema } from '../sidecar/schema.js';

/** A valid sidecar, with what the rules hold it against. */
export interface Subject {
  source: Source;
  record: Continuation;
  /** The valid versions that the comparison commits have. */
  earlier: readonly Continuation[];
  /** The five documents in order, what is wrong with them, or undefined if they may not be read. */
  capsule: readonly Buffer[] | { unusable: readonly string[] } | undefined;
}

export type Rule = (subject: Subject) => Problem[];

export function runsOf({ latestExecution, history }: Continuation): (NonNullable<Execution> | PastExecution)[] {
  return latestExecution ? [latestExecution, ...history] : history;
}

const FIELDS = new Set(fieldNames(sidecarSchema));
const DEEPEST_FIELD = 6;

/** The path to a node, as far as it is made of the schema's own names. Any other key is record text. */
export function publicPath(node: Node | undefined): JsonPath {
  const path = pathTo(node).slice(0, DEEPEST_FIELD);
  const end = path.findIndex((step) => typeof step === 'string' && !FIELDS.has(step));
  return end < 0 ? path : path.slice(0, end);
}
