import { byPosition, type Problem, position, wholeFile } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { type Content, unreadable } from '../files/content.js';
import { type ExplainOptions, explain, type Validator } from './explain.js';
import { parseJson } from './parse.js';

/** The size limit, in bytes, of a file that is loaded whole. A sidecar has a lower limit of its own. */
export const DOCUMENT_LIMIT = 1_048_576;

export type Loaded<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Problem };

/** Returns a file's value if it fits the schema, and otherwise its first problem. */
export function tryLoad<T>(content: Content, validate: Validator<T>, options?: ExplainOptions): Loaded<T> {
  if (typeof content === 'string') return { problem: wholeFile(unreadable(content, DOCUMENT_LIMIT)) };
  const { source, value, fault } = parseJson(content);
  if (fault) return { problem: fault.problem };
  if (validate(value)) return { value };
  const [first] = explain(validate.errors ?? [], source, options).sort(byPosition);
  return { problem: first ?? wholeFile('The file does not fit its schema.') };
}

/** Returns a file's value, or throws an error that gives the name and the file's first problem. */
export function load<T>(name: string, content: Content, validate: Validator<T>, options?: ExplainOptions): T {
  const { value, problem } = tryLoad(content, validate, options);
  if (problem) throw refusalAt(name, problem);
  return value;
}

/** Makes an error whose message starts with `name:line:column`. */
export function refusalAt(name: string, problem: Problem): GuardError {
  return new GuardError(`${position(name, problem)}: ${problem.message}`);
}
