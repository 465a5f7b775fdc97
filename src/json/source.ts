import type { Problem } from '../finding.js';
import { type Outline, outline } from './outline.js';

export type JsonPath = readonly (string | number)[];

/** The text of a JSON file. Positions are worked out only when something is wrong. */
export class Source {
  #outline: Outline | undefined;
  #lineStarts: number[] | undefined;

  constructor(
    readonly text: string,
    readonly isJson: boolean,
  ) {}

  get outline(): Outline {
    this.#outline ??= outline(this.text);
    return this.#outline;
  }

  atOffset(offset: number, message: string, path: JsonPath = []): Problem {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    // An error at the very end still has to point at a character, or GitHub drops the annotation.
    const inside = Math.max(0, Math.min(offset, this.text.trimEnd().length - 1));
    const line = this.#lineStarts.findLastIndex((start) => start <= inside);
    const column = inside - (this.#lineStarts[line] ?? 0);
    const pointer = path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
    return { line: line + 1, column: column + 1, pointer, message };
  }

  /** At the value that `path` leads to. */
  atValue(path: JsonPath, message: string): Problem {
    return this.atOffset(this.#find(path)?.offset ?? 0, message, path);
  }

  /** At the last key of `path`. The pointer is `shown`, since a key can be record text. */
  atKey(path: JsonPath, message: string, shown: JsonPath = path): Problem {
    return this.atOffset(this.#find(path)?.keyOffset ?? 0, message, shown);
  }

  #find(path: JsonPath): Outline['root'] {
    return path.reduce((node, step) => node?.children?.get(String(step)), this.outline.root);
  }
}

/** `history[0].state`, as people write it. */
export function fieldName(path: JsonPath): string {
  const name = path.map((step) => (/^\d+$/.test(String(step)) ? `[${step}]` : `.${step}`)).join('');
  return name.replace(/^\./, '') || 'The top level';
}
