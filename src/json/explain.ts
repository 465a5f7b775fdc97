import type { ErrorObject } from 'ajv';
import { distance } from 'fastest-levenshtein';
import { COUNTED_PER_FILE, type Problem } from '../base/finding.js';
import { grouped, quoted, series } from '../base/phrases.js';
import { fieldName, type JsonPath, type Source } from './source.js';
import type { Schema } from './vocabulary.js';

/** A function that `scripts/generate.ts` compiles from a schema. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: ErrorObject[] | null;
}

export interface ExplainOptions {
  /** Whether a message may quote an unknown key. A setting's may be quoted, but a record's keys are private text. */
  namesUnknownKeys?: boolean;
}

const LONGEST_QUOTED_KEY = 60;

/**
 * Turns ajv's errors into problems. One fault can cause several errors, and gives one problem. The list stops
 * once it is longer than a report would count.
 */
export function explain(errors: readonly ErrorObject[], source: Source, options: ExplainOptions = {}): Problem[] {
  const faults = new Map<string, Problem>();
  const report = (fault: string, problem: () => Problem): void => {
    if (!faults.has(fault)) faults.set(fault, problem());
  };

  for (const error of errors) {
    if (faults.size > 2 * COUNTED_PER_FILE) break;
    const { keyword, instancePath, params, data } = error;
    if (keyword === 'if' || error.schemaPath.includes('/anyOf/')) continue;
    const schema = error.parentSchema as Schema;
    const path = instancePath
      .split('/')
      .slice(1)
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

    if (keyword === 'additionalProperties') {
      const key: string = params.additionalProperty;
      const known = Object.keys(schema.properties ?? {});
      const meant = nearMiss(key, known);
      const replaces = meant !== undefined && !Object.hasOwn(data as object, meant);
      // ajv also reports a misspelt key as a missing one. This problem replaces that report.
      const problem = meant ? misspeltKey(source, path, key, meant) : unknownKey(source, path, key, known, options);
      faults.set(`${instancePath}/${replaces ? meant : key}`, problem);
    } else if (keyword === 'required') {
      const key: string = params.missingProperty;
      const expected = schema.properties?.[key]?.expected;
      report(`${instancePath}/${key}`, () =>
        source.atValue(path, `${fieldName(path)} is missing ${quoted(key)}, which must be ${expected}.`),
      );
    } else if (keyword === 'not') {
      // If one condition forbids several keys, they count as one fault.
      report(`${path.slice(0, -1)} ${schema.expected}`, () =>
        source.atKey(path, `${fieldName(path)} must be ${schema.expected}.`),
      );
    } else {
      report(instancePath, () => source.atValue(path, wrongValue(path, keyword, schema, data)));
    }
  }
  return [...faults.values()];
}

function misspeltKey(source: Source, path: JsonPath, key: string, meant: string): Problem {
  const message = `${fieldName(path)} has the unknown key ${quoted(key)}; did you mean ${quoted(meant)}?`;
  return source.atKey([...path, key], message);
}

function unknownKey(source: Source, path: JsonPath, key: string, known: string[], options: ExplainOptions): Problem {
  const which = options.namesUnknownKeys
    ? `the unknown key ${quoted(key.slice(0, LONGEST_QUOTED_KEY))}`
    : 'an unknown key';
  const message =
    key === '$schema'
      ? 'A "$schema" key is not allowed. Remove it, and map the schema by file name in the editor.'
      : `${fieldName(path)} has ${which}. Remove it; the allowed keys are ${series(known.map(quoted))}.`;
  return source.atKey([...path, key], message, path);
}

function wrongValue(path: JsonPath, keyword: string, schema: Schema, value: unknown): string {
  // A list's `expected` also describes its items, which are not at fault here.
  if (keyword === 'maxItems' && schema.maxItems) {
    const [count, limit] = [(value as unknown[]).length, schema.maxItems];
    return `${fieldName(path)} has ${grouped(count)} items, and the limit is ${grouped(limit)}. Remove ${grouped(count - limit)}.`;
  }
  const allowed = Array.isArray(schema.enum) ? schema.enum.filter((item) => typeof item === 'string') : [];
  const meant = typeof value === 'string' ? nearMiss(value, allowed) : undefined;
  return `${fieldName(path)} must be ${schema.expected}${meant ? `; did you mean ${quoted(meant)}?` : '.'}`;
}

/** Returns the name that `typed` is a misspelling of. Text so close to a name in the schema is safe to print. */
function nearMiss(typed: string, names: readonly string[]): string | undefined {
  if (!/^[\w -]{1,40}$/.test(typed)) return undefined;
  const plain = (name: string): string => name.toLowerCase().replace(/[_ -]/g, '');
  return names
    .map((name) => ({ name, edits: distance(plain(typed), plain(name)) }))
    .filter(({ name, edits }) => edits <= Math.min(2, Math.floor(name.length / 2)))
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}
