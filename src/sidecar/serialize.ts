import type { Continuation } from '../generated/sidecar.js';
import type { Schema } from '../json/vocabulary.js';
import { field } from './relations.js';
import { sidecarSchema } from './schema.js';

/** Returns a record as JSON with two spaces and the schema's order of keys, so that each write makes a small diff. */
export function serialize(record: Continuation): Buffer {
  return Buffer.from(`${JSON.stringify(inSchemaOrder(record, sidecarSchema), null, 2)}\n`);
}

function inSchemaOrder(value: unknown, { items, properties }: Schema): unknown {
  if (items && Array.isArray(value)) return value.map((item) => inSchemaOrder(item, items));
  if (!properties || !value) return value;
  const fields = Object.entries(properties).map(([key, schema]) => [key, inSchemaOrder(field(value, key), schema)]);
  return Object.fromEntries(fields);
}
