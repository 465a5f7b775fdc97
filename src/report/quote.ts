import { escaped, printable } from './printable.js';

/** Text that could open or close a tag, and invisible characters other than the joiners that some scripts need. */
const UNSAFE = /<|(?![\u200c\u200d])\p{Cf}/gu;

/** Returns text for a model as a JSON string on one line. A cut is marked outside the quotes, where it cannot be faked. */
export function quote(text: string, characters: number): string {
  const literal = JSON.stringify(text.slice(0, characters));
  const safe = printable(literal.replace(UNSAFE, (found) => found.split('').map(escaped).join('')));
  return text.length > characters ? `${safe} (cut)` : safe;
}
