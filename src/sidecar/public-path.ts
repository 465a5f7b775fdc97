import { type Node, pathTo } from '../json/outline.js';
import type { JsonPath } from '../json/source.js';
import { fieldNames } from '../json/vocabulary.js';
import { sidecarSchema } from './schema.js';

export const SIDECAR_FIELDS: ReadonlySet<string> = new Set(fieldNames(sidecarSchema));
const DEEPEST_FIELD = 6;

/** Returns the path to a node, as far as it is made of the schema's own names. Any other key is record text. */
export function publicPath(node: Node | undefined): JsonPath {
  const path = pathTo(node).slice(0, DEEPEST_FIELD);
  const end = path.findIndex((step) => typeof step === 'string' && !SIDECAR_FIELDS.has(step));
  return end < 0 ? path : path.slice(0, end);
}
