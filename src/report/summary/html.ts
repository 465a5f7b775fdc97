import { grouped } from '../../base/phrases.js';
import { printable } from '../printable.js';

// All text that a pull request can choose goes inside HTML blocks, where no Markdown is read, and inside
// <code>, where GitHub makes no mentions, references or links.

export const SIGNS = { stop: '❌', unknown: '❓', warn: '⚠️', read: '👀', done: '✅' } as const;

export const LIST: [string, string] = ['<ul>', '</ul>'];

function entities(text: string): string {
  return text.replace(/[&<>"'`@[\]]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function code(text: string): string {
  return `<code>${entities(printable(text))}</code>`;
}

/** Renders a sentence of ours that may hold a name. Whatever is not a plain word is set as code. */
export function prose(sentence: string): string {
  return sentence
    .replace(/("[^"]*"|[^\s(]\S*?)([.,;:?)]*)(?=\s|$)/g, (_, word: string, stop: string) => {
      const isPlain = /^(?:(?:[A-Z][A-Za-z]*|[a-z]+)(?:['-][A-Za-z]+)*|[\d,]{1,6}|UTF-\d+)$/.test(word);
      return (isPlain ? word : code(word)) + stop;
    })
    .replace(/\s/g, ' ');
}

export function link(url: string, html: string): string {
  return `<a href="${entities(url)}">${html}</a>`;
}

export function row(...cells: string[]): string {
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
}

export interface Room {
  items: number;
  bytes: number;
}

/** Renders as many items as there is room for, between two tags, and counts the rest. */
export function fitted<T>(
  items: readonly T[],
  room: Room,
  [open, close]: [string, string],
  render: (item: T) => string,
): string {
  const lines: string[] = [];
  let bytes = 0;
  for (const item of items.slice(0, room.items)) {
    const line = render(item);
    bytes += Buffer.byteLength(line) + 1;
    if (bytes > room.bytes) break;
    lines.push(line);
  }
  const rest = items.length - lines.length;
  const more = `<p>${grouped(rest)} more left out. The file named by the <code>report-path</code> output has them all.</p>`;
  return [open, ...lines, close, ...(rest > 0 ? [more] : [])].join('\n');
}

export function table(...headings: string[]): [string, string] {
  return [`<table>\n<tr>${headings.map((heading) => `<th align="left">${heading}</th>`).join('')}</tr>`, '</table>'];
}

/** Renders a list under a heading. A long one is folded away, so that what follows it stays in sight. */
export function section(title: string, count: number, mostInSight: number, body: string): string {
  const heading = `${title} (${grouped(count)})`;
  return count > mostInSight ? folded(`<b>${heading}</b>`, body) : `<h4>${heading}</h4>\n${body}`;
}

export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n${body}\n</details>`;
}
