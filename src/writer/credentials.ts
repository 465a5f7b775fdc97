import { Refusal } from '../base/refusal.js';
import type { Continuation } from '../generated/sidecar.js';
import { Source } from '../json/source.js';
import { findCredentials } from '../rules/credentials/find.js';
import { credentialsInFile } from '../rules/credentials/in-file.js';
import { field } from '../sidecar/relations.js';

// These keep credentials out of records and briefings. The patterns take time to load, so import this file on demand.

const WITHHELD = '[withheld: this text holds a credential]';

/** Refuses a change that adds a credential. One that the record already had does not stop the work. */
export function refuseNewCredentials(
  before: Continuation,
  after: Continuation,
  taskDocument: Buffer | undefined,
): void {
  const found = credentialsIn(after, taskDocument);
  const known = found.length > 0 ? credentialsIn(before, taskDocument).map(({ text }) => text) : [];
  for (const { text, message } of found) {
    const index = known.indexOf(text);
    if (index < 0) throw new Refusal(`Nothing was written: ${message} Run the command again without it.`);
    known.splice(index, 1);
  }
}

export function holdsCredential(text: string): boolean {
  return findCredentials(text).length > 0;
}

/** Replaces each string that holds a credential or a part of one, as where a key or a name and its value are split. */
export function withholdCredentials(texts: readonly string[]): string[] {
  const matches = findCredentials(texts.join('\n'));
  const holds = texts.map(holdsCredential);
  let next = 0;
  return texts.map((text, index) => {
    const start = next;
    next += text.length + 1;
    const isInMatch = matches.some(({ offset, end }) => offset < next && end > start);
    // A match of a name ends before its value, which may be the next string.
    const completesOne = index > 0 && !holds[index - 1] && holdsCredential(`${texts[index - 1]}\n${text}`);
    return holds[index] || isInMatch || completesOne ? WITHHELD : text;
  });
}

function credentialsIn(record: Continuation, taskDocument: Buffer | undefined): { text: unknown; message: string }[] {
  return credentialsInFile(new Source(JSON.stringify(record), true), taskDocument).map(({ pointer, message }) => ({
    text: pointer.split('/').slice(1).reduce(field, record),
    message,
  }));
}
