import type { Problem } from '../base/finding.js';
import { fieldName, type Source } from '../json/source.js';
import { publicPath } from './rule.js';

/** No rule matches across this, so many records can share one run of secretlint. */
const BETWEEN_RECORDS = '\n\0\n';
/** A larger batch outlives the young generation of the heap, which doubles the memory and saves no time. */
const BATCH_LENGTH = 1 << 14;
const REMEDY = 'Remove it, and revoke it if it was ever pushed.';

/** Passes on each item with the credentials in its text. secretlint is loaded once there is some to scan. */
export async function* withSecrets<T>(
  items: AsyncIterable<T>,
  sourceOf: (item: T) => Source | undefined,
): AsyncGenerator<[T, Problem[]]> {
  let batch: { item: T; source: Source | undefined; text: string }[] = [];
  let length = 0;

  async function* flush(): AsyncGenerator<[T, Problem[]]> {
    const hasAny = (await scan(batch.map(({ text }) => text).join(''))).length > 0;
    for (const { item, source, text } of batch) yield [item, hasAny && source ? await locate(source, text) : []];
    batch = [];
    length = 0;
  }

  for await (const item of items) {
    const source = sourceOf(item);
    const text = source ? scannable(source) + BETWEEN_RECORDS : '';
    batch.push({ item, source, text });
    length += source?.text.length ?? 0;
    if (length >= BATCH_LENGTH || length === 0) yield* flush();
  }
  yield* flush();
}

async function scan(text: string): Promise<{ offset: number; kind: string }[]> {
  return text ? (await import('./secretlint.js')).credentialsIn(text) : [];
}

/** A key runs on into its value, and a value into the next, as when a private key is pasted line by line. */
function passage({ value, isKey }: { value: string; isKey: boolean }): string {
  return isKey ? `${value}:\n` : `${value}\n`;
}

function scannable(source: Source): string {
  if (source.isJson) return source.outline.strings.map(passage).join('');
  // A broken file is published all the same. Its zero bytes are those of UTF-16.
  return source.text.replaceAll('\0', '').replace(/\\[nrt"]/g, '  ');
}

async function locate(source: Source, text: string): Promise<Problem[]> {
  const found = await scan(text);
  if (!source.isJson) {
    return found.map(({ offset, kind }) => source.atOffset(offset, `The file holds a credential (${kind}). ${REMEDY}`));
  }
  let end = 0;
  return source.outline.strings.flatMap((string) => {
    const start = end;
    end += passage(string).length;
    const first = found.find(({ offset }) => offset >= start && offset < end);
    if (!first) return [];
    const path = publicPath(string.node);
    return source.atOffset(string.offset, `${fieldName(path)} holds a credential (${first.kind}). ${REMEDY}`, path);
  });
}
