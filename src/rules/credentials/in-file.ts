import type { Problem } from '../../base/finding.js';
import type { Outline } from '../../json/outline.js';
import { fieldName, type Source } from '../../json/source.js';
import { publicPath, SIDECAR_FIELDS } from '../../sidecar/public-path.js';
import { findCredentials } from './find.js';

type JsonString = Outline['strings'][number];

/** An enum value, a digest, an ID in hex digits or a task's folder. */
const ROUTINE_VALUE = /^(?:[a-z-]{1,25}|(?:sha256:|SNAPSHOT:|run_|budget_)?[\da-f-]+|\.wep\/tasks\/TASK-[\da-z-]+)$/;
const STRING_LITERAL = /"(?:[^"\\\n]|\\.){0,1024}"?/g;
/** A JSON escape, or one of the zero bytes between the letters of a UTF-16 file. */
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])|\0/g;

/**
 * Finds the credentials in a sidecar, whether or not it is JSON. A string that is also a line of the task's `task.md`
 * passes: that file is reviewed, and a record repeats its validation commands.
 */
export function credentialsInFile(source: Source, taskDocument: Buffer | string | undefined): Problem[] {
  const search = source.isJson ? searchJson : searchBrokenFile;
  const problems = search(source, new Set());
  if (problems.length === 0 || !Buffer.isBuffer(taskDocument)) return problems;
  const lines = taskDocument.toString().split('\n');
  return search(source, new Set(lines.map((line) => line.trim())));
}

/** Gives at most one problem for each string. */
function searchJson(source: Source, reviewedLines: ReadonlySet<string>): Problem[] {
  const strings = source.outline.strings
    .filter((string) => isFreeText(string) && (string.isKey || !reviewedLines.has(string.value)))
    .map((string) => maskedIfCommand(string, reviewedLines));
  const credentials = findCredentials(strings.map(asProse).join('')).reverse();
  if (credentials.length === 0) return [];
  let end = 0;
  return strings.flatMap((string) => {
    end += asProse(string).length;
    const first = credentials.at(-1);
    if (!first || first.offset >= end) return [];
    while ((credentials.at(-1)?.offset ?? end) < end) credentials.pop();
    const path = publicPath(string.node);
    return source.atOffset(string.offset, `${fieldName(path)} holds a credential (${first.kind}).`, path);
  });
}

/** Past runs and commits keep a command that `task.md` has since changed. Its credentials pass while that file has them. */
function maskedIfCommand(string: JsonString, reviewedLines: ReadonlySet<string>): JsonString {
  if (reviewedLines.size === 0 || string.isKey || string.node?.name !== 'command') return string;
  const reviewed = findCredentials(string.value)
    .map(({ offset, end, value }) => value ?? string.value.slice(offset, end))
    .filter((credential) => [...reviewedLines].some((line) => line.includes(credential)));
  const mask = (text: string, credential: string): string => text.replace(credential, '****');
  return { ...string, value: reviewed.reduce(mask, string.value) };
}

/** Most of a record is the schema's own keys and their routine values, and skipping them halves the time. */
function isFreeText({ value, isKey, node }: JsonString): boolean {
  if (isKey) return !SIDECAR_FIELDS.has(value);
  return !(SIDECAR_FIELDS.has(String(node?.name)) && ROUTINE_VALUE.test(value));
}

/** The strings are searched as one text, because a key can label its value, and a private key can span a list. */
function asProse({ value, isKey }: JsonString): string {
  return isKey ? `${value}: ` : `${value}\n`;
}

/** A file that is not JSON is published all the same. */
function searchBrokenFile(source: Source, reviewedLines: ReadonlySet<string>): Problem[] {
  const reviewed = new Set(Array.from(reviewedLines, (line) => JSON.stringify(line)));
  const rest = source.text.replace(STRING_LITERAL, (literal) =>
    reviewed.has(literal) ? ' '.repeat(literal.length) : literal,
  );
  const originalOffset = offsetsBeforeDecoding(rest);
  return findCredentials(rest.replace(ESCAPE, decode)).map(({ offset, kind }) =>
    source.atOffset(originalOffset(offset), `The file holds a credential (${kind}).`),
  );
}

function decode(sequence: string): string {
  return sequence === '\0' ? '' : JSON.parse(`"${sequence}"`);
}

/** Returns a function from offsets in the decoded text to offsets in this one. It must get them in rising order. */
function offsetsBeforeDecoding(encoded: string): (offset: number) => number {
  const escapes = encoded.matchAll(ESCAPE);
  let next = escapes.next().value;
  let shift = 0;
  return (offset) => {
    for (; next && next.index < offset + shift; next = escapes.next().value) {
      shift += next[0].length - decode(next[0]).length;
    }
    return offset + shift;
  };
}
