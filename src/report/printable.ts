/** Control and direction characters, and a file name's bytes that are not UTF-8. */
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** What GitHub's runner would obey in a log. The CLI runs in workflows too. */
const COMMANDS = /(?<=^\s*):(?=:)|(?<=##)\[/g;

export function escaped(character: string): string {
  return character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that stays one line of text, whatever a path or a record put in it. */
export function printable(line: string): string {
  const visible = line.replace(UNSEEN, escaped);
  return visible.includes('::') || visible.includes('##[') ? visible.replace(COMMANDS, escaped) : visible;
}

/** Indented JSON that is as safe to print, and parses to the same value. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]|(?<=##)\[/g,
    escaped,
  );
}
