import type { ErrorObject } from 'ajv';
import { distance } from 'fastest-levenshtein';
import { COUNTED_PER_FILE, type Problem } from '../base/finding.js';
import { quoted, series } from '../base/phrases.js';
import { fieldName, type JsonPath, type Source } from './source.js';
import type { Schema } from './vocabulary.js';

/** What `scripts/generate.ts` makes of a schema. */
export interface Validator<T> {
  (value: unknown): value is T;
  errors?: ErrorObject[] | null;
}

/** Turns ajv's errors, of which one fault can cause several, into one problem for each, as far as they are counted. */
export function explain(errors: readonly ErrorObject[], source: Source): Problem[] {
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
      // A misspelt key is also a missing one. This problem takes that one's place.
      faults.set(`${instancePath}/${replaces ? meant : key}`, unknownKey(source, path, key, known, meant));
    } else if (keyword === 'required') {
      const key: string = params.missingProperty;
      const expected = schema.properties?.[key]?.expected;
      report(`${instancePath}/${key}`, () =>
        source.atValue(path, `${fieldName(path)} is missing ${quoted(key)}, which must be ${expected}.`),
      );
    } else if (keyword === 'not') {
      // Keys that one condition rules out together are one fault.
      report(`${path.slice(0, -1)} ${schema.expected}`, () =>
        source.atKey(path, `${fieldName(path)} must be ${schema.expected}.`),
      );
    } else {
      report(instancePath, () => source.atValue(path, wrongValue(path, schema, data)));
    }
  }
  return [...faults.values()];
}

function unknownKey(source: Source, path: JsonPath, key: string, known: string[], meant?: string): Problem {
  const at = [...path, key];
  if (meant) {
    return source.atKey(at, `${fieldName(path)} has the unknown key ${quoted(key)}; did you mean ${quoted(meant)}?`);
  }
  const message =
    key === '$schema'
      ? 'A "$schema" key is not allowed. Remove it, and map the schema by file name in the editor.'
      : `${fieldName(path)} has an unknown key. Remove it; the allowed keys are ${series(known.map(quoted))}.`;
  return source.atKey(at, message, path);
}

function wrongValue(path: JsonPath, schema: Schema, value: unknown): string {
  const allowed = Array.isArray(schema.enum) ? schema.enum.filter((item) => typeof item === 'string') : [];
  const meant = typeof value === 'string' ? nearMiss(value, allowed) : undefined;
  return `${fieldName(path)} must be ${schema.expected}${meant ? `; did you mean ${quoted(meant)}?` : '.'}`;
}

/** The name that `typed` is a slip for. So close a miss gives away nothing but a name from the schema. */
function nearMiss(typed: string, names: readonly string[]): string | undefined {
  if (!/^[\w -]{1,40}$/.test(typed)) return undefined;
  const plain = (name: string): string => name.toLowerCase().replace(/[_ -]/g, '');
  return names
    .map((name) => ({ name, edits: distance(plain(typed), plain(name)) }))
    .filter(({ name, edits }) => edits <= Math.min(2, Math.floor(name.length / 2)))
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}
