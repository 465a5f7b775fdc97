// Intl could format these numbers and lists, but its first use costs a third of a small check's time.

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function series(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

const MOST_NAMED = 5;

/** Names the first few of a list, and counts the rest. */
export function nameSome(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return series(rest > 1 ? [...names.slice(0, MOST_NAMED), `${rest} more`] : names);
}

export function quoted(value: unknown): string {
  return JSON.stringify(value);
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

/** Counts equal words, as in "2 active, 1 blocked". */
export function tally(words: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return Array.from(counts, ([word, count]) => `${grouped(count)} ${word}`).join(', ');
}
