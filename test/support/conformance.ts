import { readFileSync } from 'node:fs';

/** The task folder that every case is written for. */
export const FOLDER = 'TASK-001-example';

/** Model-written sidecars, each with the status that wep's own reader gave it. */
export const CASES = readFileSync(new URL('../fixtures/sidecars.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => {
    const { name, status, text, base64, padToBytes = 0 } = JSON.parse(line);
    const bytes = base64 ? Buffer.from(base64, 'base64') : Buffer.from(text);
    return { name, status, bytes: Buffer.concat([bytes, Buffer.alloc(Math.max(0, padToBytes - bytes.length), ' ')]) };
  });
