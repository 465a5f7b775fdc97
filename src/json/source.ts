import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Problem } from '../base/finding.js';
import { type Outline, outline } from './outline.js';

export type JsonPath = readonly (string | number)[];

/** The text of a JSON file. Positions are worked out only when something is wrong. */
export class Source {
  #outline: Outline | undefined;
  #lines: TextDocument | undefined;

  constructor(
    readonly text: string,
    readonly isJson: boolean,
  ) {}

  get outline(): Outline {
    this.#outline ??= outline(this.text);
    return this.#outline;
  }

  /** Makes a problem at an offset in the text. */
  atOffset(offset: number, message: string, path: JsonPath = []): Problem {
    // Without its last character, the text makes any later offset point at that character, and not past it.
    // A lone CR is replaced because Git, and so GitHub, does not count it as the end of a line.
    this.#lines ??= TextDocument.create('', 'json', 0, this.text.trimEnd().slice(0, -1).replaceAll('\r', ' '));
    const { line, character } = this.#lines.positionAt(offset);
    const pointer = path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    return { line: line + 1, column: character + 1, pointer, message };
  }

  /** Makes a problem at the value that `path` leads to. */
  atValue(path: JsonPath, message: string): Problem {
    return this.atOffset(this.#find(path)?.offset ?? 0, message, path);
  }

  /** Makes a problem at the last key of `path`. If that key is private text, `shown` is the path to report. */
  atKey(path: JsonPath, message: string, shown: JsonPath = path): Problem {
    return this.atOffset(this.#find(path)?.keyOffset ?? 0, message, shown);
  }

  #find(path: JsonPath): Outline['root'] {
    return path.reduce((node, step) => node?.children?.get(String(step)), this.outline.root);
  }
}

/** Writes a path as people do, such as `history[0].state`. */
export function fieldName(path: JsonPath): string {
  const name = path.map((step) => (/^\d+$/.test(String(step)) ? `[${step}]` : `.${step}`)).join('');
  return name.replace(/^\./, '') || 'The top level';
}
