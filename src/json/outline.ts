// The package's main build loads its parts in a way that no bundler can follow.
import { createScanner, SyntaxKind } from 'jsonc-parser/lib/esm/main.js';

/** The position of one value in the text. */
export interface Node {
  parent: Node | undefined;
  /** Its key, or its index in a list. */
  name: string | number;
  keyOffset: number;
  offset: number;
  /** If a key is repeated, this holds its last value, as `JSON.parse` does. */
  children: Map<string, Node> | undefined;
}

export interface Outline {
  root: Node | undefined;
  /** The members that repeat an earlier key of the same object. */
  repeats: Node[];
  /** Every key and string, decoded, including those that a repeated key hides. */
  strings: { value: string; offset: number; isKey: boolean; node: Node | undefined }[];
}

/**
 * Finds the position of every value in well-formed JSON. This works from jsonc-parser's tokens, because its tree
 * builder is recursive, and deeply nested brackets would overflow the stack.
 */
export function outline(text: string): Outline {
  const result: Outline = { root: undefined, repeats: [], strings: [] };
  const scanner = createScanner(text, true);
  let parent: Node | undefined;
  let key: { name: string; offset: number } | undefined;

  for (let token = scanner.scan(); token !== SyntaxKind.EOF; token = scanner.scan()) {
    if (token === SyntaxKind.CommaToken || token === SyntaxKind.ColonToken) continue;
    if (token === SyntaxKind.CloseBraceToken || token === SyntaxKind.CloseBracketToken) {
      parent = parent?.parent;
      continue;
    }
    const offset = scanner.getTokenOffset();
    const isString = token === SyntaxKind.StringLiteral;
    if (isString && !key && parent && text[parent.offset] === '{') {
      key = { name: scanner.getTokenValue(), offset };
      result.strings.push({ value: key.name, offset, isKey: true, node: parent });
      continue;
    }
    const name = key?.name ?? parent?.children?.size ?? 0;
    const node: Node = { parent, name, keyOffset: key?.offset ?? offset, offset, children: undefined };
    key = undefined;
    result.root ??= node;
    if (parent?.children?.has(String(name))) result.repeats.push(node);
    parent?.children?.set(String(name), node);
    if (isString) result.strings.push({ value: scanner.getTokenValue(), offset, isKey: false, node });
    if (token === SyntaxKind.OpenBraceToken || token === SyntaxKind.OpenBracketToken) {
      node.children = new Map();
      parent = node;
    }
  }
  return result;
}

/** Returns the keys and indexes that lead to a node. */
export function pathTo(node: Node | undefined): (string | number)[] {
  const path: (string | number)[] = [];
  for (let step = node; step?.parent; step = step.parent) path.push(step.name);
  return path.reverse();
}
