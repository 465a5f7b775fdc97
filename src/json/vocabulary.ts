import { grouped, quoted, series } from '../base/phrases.js';

/**
 * A JSON Schema in which every node says what it accepts: `expected` completes the sentence "… must be …".
 * Messages are made from it, so that none of ajv's own wording reaches a user.
 */
export interface Schema {
  expected: string;
  properties?: Record<string, Schema>;
  items?: Schema;
  maxItems?: number;
  [keyword: string]: unknown;
}

/** If an object's description would be longer than this, it lists only the keys. */
const LONGEST_OUTLINE = 600;

export const anyValue: Schema = { expected: 'any JSON value' };
export const anyObject: Schema = { type: 'object', expected: 'an object' };
export const anyString: Schema = { type: 'string', expected: 'a string' };
export const filledString: Schema = { type: 'string', minLength: 1, expected: 'a string that is not empty' };
export const digest: Schema = matching('^sha256:[0-9a-f]{64}$', '"sha256:" and 64 lower-case hex digits');

export function matching(pattern: string, expected: string): Schema {
  return { type: 'string', pattern, expected };
}

export function oneOf(...values: readonly unknown[]): Schema {
  return { enum: values, expected: series(values.map(quoted), 'or') };
}

export function integerFrom(minimum: number): Schema {
  const maximum = Number.MAX_SAFE_INTEGER;
  return { type: 'integer', minimum, maximum, expected: `a whole number from ${minimum} to 2^53 - 1` };
}

export function orNull(schema: Schema): Schema {
  return { ...schema, type: [schema.type, 'null'], expected: `null or ${schema.expected}` };
}

export function listOf(items: Schema, maxItems?: number): Schema {
  const list = maxItems ? `a list of at most ${grouped(maxItems)} items` : 'a list';
  return { type: 'array', items, ...(maxItems && { maxItems }), expected: `${list}, each ${items.expected}` };
}

/** An object that may hold other keys too. */
export function openObject(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  const keys = Object.keys(required);
  // Spelling out the values lets an agent write a missing object at the first try.
  const outline = series(Object.entries(required).map(([key, { expected }]) => `${quoted(key)} (${expected})`));
  const contents = outline.length <= LONGEST_OUTLINE ? outline : series(keys.map(quoted));
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: keys,
    expected: keys.length > 0 ? `an object with ${contents}` : 'an object',
  };
}

export function object(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { ...openObject(required, optional), additionalProperties: false };
}

/** An object with keys of the user's choosing. */
export function mapOf(values: Schema): Schema {
  return {
    type: 'object',
    additionalProperties: values,
    expected: `an object whose values are each ${values.expected}`,
  };
}

/** Adds rules that apply to an object whose `key` has one of these values. */
export function when(key: string, values: readonly string[], rules: object): object {
  // biome-ignore lint/suspicious/noThenProperty: this is JSON Schema's keyword.
  return { if: { properties: { [key]: { enum: values } }, required: [key] }, then: rules };
}

/** The schema of a key that must be left out under some condition. */
export function absent(condition: string): Schema {
  return { not: {}, expected: `left out ${condition}` };
}

/** Adds the text that editors show. */
export function about(description: string, schema: Schema): Schema {
  return { ...schema, description };
}

/** Lists the keys that a schema defines, at every depth. */
export function fieldNames(schema: Schema): string[] {
  const fields = Object.entries(schema.properties ?? {}).flatMap(([key, value]) => [key, ...fieldNames(value)]);
  return schema.items ? fieldNames(schema.items) : fields;
}
