import { byPosition, type Problem, position, wholeFile } from '../base/finding.js';
import { GuardError } from '../base/guard-error.js';
import { type Content, unreadable } from '../files/content.js';
import { explain, type Validator } from './explain.js';
import { parseJson } from './parse.js';

/** The limit for every file that is loaded whole, a sidecar aside. */
export const DOCUMENT_LIMIT = 1_048_576;

export type Loaded<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Problem };

/** A file's value if it fits the schema, or else the first thing wrong with it. */
export function tryLoad<T>(content: Content, validate: Validator<T>): Loaded<T> {
  if (typeof content === 'string') return { problem: wholeFile(unreadable(content, DOCUMENT_LIMIT)) };
  const { source, value, fault } = parseJson(content);
  if (fault) return { problem: fault.problem };
  if (validate(value)) return { value };
  const [first] = explain(validate.errors ?? [], source).sort(byPosition);
  return { problem: first ?? wholeFile('The file does not fit its schema.') };
}

/** As `tryLoad`, for a file that the command cannot do without. */
export function load<T>(name: string, content: Content, validate: Validator<T>): T {
  const { value, problem } = tryLoad(content, validate);
  if (problem) throw refusalAt(name, problem);
  return value;
}

export function refusalAt(name: string, problem: Problem): GuardError {
  return new GuardError(`${position(name, problem)}: ${problem.message}`);
}
