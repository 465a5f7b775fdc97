// Our marked block in a file that belongs to the user. A file's bytes are read as Latin-1, so that all others survive.

const BEGIN = '# >>> continuation-guard';
const CREATED = ' (new file)';
const END = '# <<< continuation-guard';
const NOTICE = '# continuation-guard install writes this block, and continuation-guard uninstall removes it.';
const BLOCK = /(?<=^|^\xEF\xBB\xBF)# >>> continuation-guard( \(new file\))?\r?\n.*?^# <<< continuation-guard\r?$\n?/ms;

/** A file's text, cut where the block is or would go. */
export interface Parts {
  before: string;
  /** Empty if the file has none. */
  block: string;
  after: string;
  /** Whether the block says that we created the file. */
  isCreated: boolean;
}

/** A new block goes at the top, below a `#!` line or after a byte order mark. */
export function splitAtBlock(text: string): Parts {
  const match = BLOCK.exec(text);
  const start = match?.index ?? /^(?:\xEF\xBB\xBF)?(?:#!.*\r?\n)?/.exec(text)?.[0].length ?? 0;
  const block = match?.[0] ?? '';
  return { before: text.slice(0, start), block, after: text.slice(start + block.length), isCreated: !!match?.[1] };
}

/** The parts of a file that we are about to create, with `text` as all that it holds beside the block. */
export function newFile(text: string): Parts {
  return { ...splitAtBlock(text), isCreated: true };
}

export function withBlock({ before, after, isCreated }: Parts, lines: readonly string[]): string {
  const block = [BEGIN + (isCreated ? CREATED : ''), NOTICE, ...lines, END, ''].join('\n');
  return before + asBytes(block) + after;
}

/** The UTF-8 bytes of a text, in the Latin-1 form that files have here. */
export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** The lines of a script or a configuration file that are neither blank nor comments. */
export function activeLines(text: string): string[] {
  return text.split('\n').filter((line) => !/^\s*(?:#|$)/.test(line));
}
