import { LABELLED_SEARCHES } from './labelled.js';
import type { Match } from './match.js';
import { vendorTokens } from './secretlint.js';
import { keyPairs, privateKeys, randomStrings } from './unlabelled.js';

/** Where two searches find a credential at the same place, the earlier in this list names it. */
const SEARCHES = [privateKeys, vendorTokens, ...LABELLED_SEARCHES, randomStrings, keyPairs];

/** A terminal's colour code, raw or spelt out. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character.
const COLOUR_CODE = /(?:\x1b|\\e|\\033|\\x1b|\\u001b)\[[\d;]{0,20}[mK]/gi;

/** Finds the credentials in a text, in the order of the text. It takes time in proportion to the text's length. */
export function findCredentials(text: string): Match[] {
  const plain = text.replace(COLOUR_CODE, (code) => ' '.repeat(code.length));
  return withoutOverlaps(SEARCHES.flatMap((search) => search(plain)));
}

function withoutOverlaps(matches: Match[]): Match[] {
  let end = -1;
  return matches
    .sort((a, b) => a.offset - b.offset)
    .filter((match) => {
      const isNew = match.offset > end;
      end = Math.max(end, match.end);
      return isNew;
    });
}
