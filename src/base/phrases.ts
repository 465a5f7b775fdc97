// Intl would do this too, but its first use costs a third of a small check's time.

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function series(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function quoted(value: unknown): string {
  return JSON.stringify(value);
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}
