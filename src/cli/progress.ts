import { clearLine, cursorTo } from 'node:readline';
import { grouped } from '../base/phrases.js';
import type { ReportProgress } from '../base/progress.js';

/** Work that ends sooner than this shows nothing. */
const DELAY_MS = 1000;
const INTERVAL_MS = 100;

/** Runs work that may take seconds. If stderr is a terminal, one line there shows its progress until it ends. */
export async function withProgress<T>(
  work: (report: ReportProgress) => Promise<T>,
  stream: NodeJS.WriteStream = process.stderr,
): Promise<T> {
  if (!stream.isTTY || process.env.TERM === 'dumb') return work(() => {});
  let nextTime = performance.now() + DELAY_MS;
  let isShown = false;
  const erase = (): void => {
    cursorTo(stream, 0);
    clearLine(stream, 0);
  };
  try {
    return await work((step, done, total) => {
      if (performance.now() < nextTime) return;
      nextTime = performance.now() + INTERVAL_MS;
      isShown = true;
      erase();
      stream.write(`${step}: ${grouped(done)} of ${grouped(total)}`);
    });
  } finally {
    if (isShown) erase();
  }
}
