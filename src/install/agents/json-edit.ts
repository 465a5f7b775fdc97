// Adds and removes one member of a user's JSON file. An addition only inserts text, and a removal takes exactly that
// text out again. jsonc-parser's own `modify` reformats the lines around an edit, so it cannot give the bytes back.

import { applyEdits, type Edit, type Node, parseTree, visit } from 'jsonc-parser/lib/esm/main.js';

export type { Node };

/** Returns the text with spaces in place of its comments, so that all else keeps its position. */
export function withoutComments(text: string): string {
  const edits: Edit[] = [];
  visit(text, {
    onComment(offset, length) {
      edits.push({ offset, length, content: text.slice(offset, offset + length).replace(/[^\r\n]/g, ' ') });
    },
  });
  return applyEdits(text, edits);
}

/** The text must be JSON, apart from comments. */
export function rootOf(text: string): Node {
  return parseTree(text) as Node;
}

/** Returns the value of an object's key. Of two equal keys the last one counts, as it does for the clients. */
export function valueAt(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

export function replaceValue(text: string, { offset, length }: Node, value: string): string {
  return applyEdits(text, [{ offset, length, content: JSON.stringify(value) }]);
}

/** Adds a value to the end of a list, or with a key to the end of an object, in the file's own layout. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const closing = endOf(container) - 1;
  const name = key === undefined ? '' : `${JSON.stringify(key)}:`;
  const isOneLine = last && !text.slice(container.offset, closing).includes('\n');
  const step = indentationAt(text, rootOf(text).children?.[0]?.offset ?? 0) || '  ';
  const outer = lineStartOf(text, container);
  const inner = last ? lineStartOf(text, last) : outer + step;
  const member = isOneLine
    ? name + JSON.stringify(value)
    : `\n${name && `${name} `}${JSON.stringify(value, null, step)}`.replaceAll('\n', inner);

  // The member goes after any comment, which stays with the line that it is about.
  const offset = skipSpaceBefore(text, closing);
  const content = (last ? ',' : '') + text.slice(last ? endOf(last) : offset, offset) + member + (last ? '' : outer);
  const start = last ? endOf(last) : offset;
  return applyEdits(text, [{ offset: start, length: offset - start, content }]);
}

/** Undoes `append`. The node is the value that was added. */
export function remove(text: string, value: Node): string {
  const member = value.parent?.type === 'property' ? value.parent : value;
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const isLast = member === siblings.at(-1);
  const bare = withoutComments(text);
  const comma = isLast ? bare.lastIndexOf(',', member.offset) : bare.indexOf(',', endOf(member));
  const outer = lineStartOf(text, container);
  const end = endOf(member) + (siblings.length === 1 && text.startsWith(outer, endOf(member)) ? outer.length : 0);

  let start = skipSpaceBefore(text, member.offset);
  // A line comment before the member still needs a line break after it.
  const endsInComment = withoutComments(`${text.slice(0, start)}x`).endsWith(' ');
  if (endsInComment && !/^,?[ \t]*\r?\n/.test(text.slice(end))) start = member.offset;
  const commas = siblings.length > 1 ? [{ offset: comma, length: 1, content: '' }] : [];
  return applyEdits(text, [...commas, { offset: start, length: end - start, content: '' }]);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function skipSpaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Returns the file's line break, and then the indentation of the line on which a node starts. */
function lineStartOf(text: string, { offset }: Node): string {
  return (text.includes('\r\n') ? '\r\n' : '\n') + indentationAt(text, offset);
}
