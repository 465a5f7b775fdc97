import { printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import type { Problem } from '../base/finding.js';
import type { Source } from './source.js';

/** Common reasons why a whole file is not JSON. They say more than the parser's first error would. */
const CAUSES: readonly [RegExp, string][] = [
  [/^(?!\s*\S)/, 'The file is empty. Write the JSON into it, or delete it.'],
  [
    /^version https:\/\/git-lfs\./,
    'This is a Git LFS pointer, not JSON. Take the path out of LFS in .gitattributes and commit the file itself.',
  ],
  [/^<{7}(?: |\r?$)/m, 'The file has merge conflict markers. Resolve the conflict and remove them.'],
  [/^(?:```|~~~)/m, 'The JSON is wrapped in a Markdown fence. Remove the fence and any text outside it.'],
  [/^\uFEFF/, 'The file starts with two byte order marks. Save it as plain UTF-8.'],
];

const PARSER_ERRORS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidCommentToken: 'JSON allows no comments. Remove this one.',
  InvalidCharacter: 'A string holds a raw control character. Write a tab as \\t and a line break as \\n.',
  InvalidEscapeCharacter: 'A string has an unknown escape. Write a backslash as \\\\.',
  InvalidUnicode: 'A string has a \\u escape without four hex digits. Write a backslash as \\\\.',
  UnexpectedEndOfString: 'A string is not closed on its line. Close it, and write a line break as \\n.',
  PropertyNameExpected: 'Expected a key in double quotes.',
  ColonExpected: 'Expected ":" after the key.',
  CommaExpected: 'Expected "," before this, or a closing bracket.',
  CloseBraceExpected: 'Expected "}" to close the object.',
  CloseBracketExpected: 'Expected "]" to close the list.',
  EndOfFileExpected: 'There is text after the end of the JSON value. Remove it.',
};

const VALUE_EXPECTED = 'Expected a string in double quotes, a number, true, false, null, a list or an object.';

/** Says why `JSON.parse` refused a text. The message of `JSON.parse` quotes the input, so it is never shown. */
export function syntaxProblem(source: Source): Problem {
  const { text } = source;
  for (const [pattern, message] of CAUSES) {
    const match = pattern.exec(text);
    if (match) return source.atOffset(match.index, message);
  }

  const error = firstError(text);
  if (!error) return source.atOffset(0, 'The file is not JSON. Its brackets are nested too deeply to find the fault.');
  const { offset, message } = error;
  const before = text.slice(0, offset).trimEnd();
  const here = text.charAt(offset);
  if (here === '') return source.atOffset(offset, 'The file ends before the JSON does. It may have been cut off.');
  if (before.endsWith(',') && '}]'.includes(here)) {
    return source.atOffset(before.length - 1, 'JSON allows no trailing comma. Remove it.');
  }
  if (/['‘’“”]/.test(here)) return source.atOffset(offset, 'JSON strings and keys need straight double quotes.');
  if (/[\p{Z}\p{C}]/u.test(here)) {
    return source.atOffset(offset, 'There is an invisible character here, such as a no-break space. Remove it.');
  }
  return source.atOffset(offset, message);
}

function firstError(text: string): { offset: number; message: string } | undefined {
  let first: { offset: number; message: string } | undefined;
  const onError = (code: number, offset: number): void => {
    first ??= { offset, message: PARSER_ERRORS[printParseErrorCode(code)] ?? VALUE_EXPECTED };
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return first;
}
