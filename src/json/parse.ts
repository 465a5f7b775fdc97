import { isUtf8 } from 'node:buffer';
import type { Problem } from '../base/finding.js';
import { Source } from './source.js';
import { syntaxProblem } from './syntax.js';

export type Parsed =
  | { source: Source; value: unknown; fault?: undefined }
  | { source: Source; value?: undefined; fault: { code: 'encoding' | 'syntax'; problem: Problem } };

/** Decodes UTF-8 and drops one leading byte order mark. Any other encoding gives a problem as well. */
export function decodeText(bytes: Buffer): { text: string; problem: Problem | undefined } {
  const text = bytes.toString('utf8').replace(/^\uFEFF/, '');
  const at = (offset: number, message: string): Problem => new Source(text, false).atOffset(offset, message);
  // Our files start with an ASCII character, so in UTF-16 a zero byte comes at the start, or just after the mark.
  if (/^(?:\uFFFD{2}.?|.?)\0/s.test(text)) {
    return { text, problem: at(0, 'The file is UTF-16, as Windows PowerShell writes by default. Save it as UTF-8.') };
  }
  return {
    text,
    problem: isUtf8(bytes) ? undefined : at(text.indexOf('\uFFFD'), 'This byte is not UTF-8. Save the file as UTF-8.'),
  };
}

export function parseJson(bytes: Buffer): Parsed {
  const { text, problem } = decodeText(bytes);
  if (problem) return { source: new Source(text, false), fault: { code: 'encoding', problem } };
  try {
    return { value: JSON.parse(text), source: new Source(text, true) };
  } catch {
    const source = new Source(text, false);
    return { source, fault: { code: 'syntax', problem: syntaxProblem(source) } };
  }
}
