/** For each letter from a to z, the letters that often follow it in English technical writing. */
const FOLLOWERS = [
  ...['bcdgiklmnprstuvwy', 'aeilorsu', 'acehiklorstu', 'abdeilorsu', 'abcdefgilmnopqrstvwxy', 'aefilorstu'],
  ...['aehilnorsu', 'aeiortu', 'abcdefglmnoprstvxz', 'aeos', 'aeis', 'acdeilopstuy', 'abeilmopsu'],
  ...['acdefgiklnopstuv', 'abcdfgiklmnoprstuvw', 'aehiloprstuy', 'u', 'abcdefgiklmnoprstuy', 'acehiklmopstuy'],
  ...['acdefhilmoprstuy', 'abcdegilmnprst', 'aeio', 'aehior', 'eipt', 'nps', 'aei'],
];

/**
 * In names made of words, about a fifth of the pairs are odd. In generated text, about three quarters are.
 * A short run needs a larger share, because a few abbreviations can make up most of it.
 */
function randomShare(length: number): number {
  return length < 28 ? 0.5 : 0.42;
}

/** Tells generated letters and digits from words, by the share of neighbouring characters that words rarely have. */
export function looksRandom(run: string): boolean {
  let oddPairs = 0;
  for (let index = 1; index < run.length; index++) {
    if (isOddPair(run.charAt(index - 1), run.charAt(index))) oddPairs++;
  }
  return oddPairs > 0 && oddPairs >= (run.length - 1) * randomShare(run.length);
}

function isOddPair(first: string, second: string): boolean {
  // A repeat or a sequence, as in `xxxx` or `abcd`, was typed by a person.
  const step = second.charCodeAt(0) - first.charCodeAt(0);
  if (step === 0 || step === 1) return false;
  if (isDigit(first) || isDigit(second)) return isDigit(first) !== isDigit(second);
  if (isLowerCase(first) && !isLowerCase(second)) return true;
  return !FOLLOWERS[Number.parseInt(first, 36) - 10]?.includes(second.toLowerCase());
}

function isDigit(character: string): boolean {
  return character <= '9';
}

function isLowerCase(character: string): boolean {
  return character >= 'a';
}
