/** A stretch of text that is a credential, or is the name to which one is given. */
export interface Match {
  offset: number;
  end: number;
  /** What it is, in words that are safe to print, such as `password in a URL`. */
  kind: string;
  /** The credential's own text, if it is not the whole stretch. */
  value?: string | undefined;
}

/** The named groups of one match of a pattern. */
export type Groups = Partial<Record<string, string>>;

const CONTEXT_LENGTH = 100;

/** Makes a search from a global pattern, and a test that tells a credential from a harmless match. */
export function search(
  kind: string,
  pattern: RegExp,
  isCredential: (groups: Groups, textAround: string) => boolean = () => true,
): (text: string) => Match[] {
  return (text) => {
    const matches: Match[] = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const textAround = text.slice(Math.max(0, match.index - CONTEXT_LENGTH), match.index + CONTEXT_LENGTH);
      const groups: Groups = match.groups ?? {};
      if (!isCredential(groups, textAround)) continue;
      matches.push({ offset: match.index, end: pattern.lastIndex, kind, value: valueIn(groups) || groups.login });
    }
    return matches;
  };
}

/** Returns the value without the punctuation, or the next parameter, that follows it. */
export function valueIn({ quoted, word = '' }: Groups): string {
  return (
    quoted ?? word.replace(/[&;,][\w-]{1,40}=.*|<\/.*|(?:[,;:?)\]}>\\]|(?<!\.)\.(?!\.)|(?<!\*)\*\*(?!\*)){1,8}$/, '')
  );
}
