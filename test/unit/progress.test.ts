import { Writable } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { withProgress } from '../../src/cli/progress.ts';

const ERASE = '\x1b[1G\x1b[2K';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Returns what is written while work reports its progress once after each of these waits. */
async function shownDuring(waits, isTTY) {
  vi.useFakeTimers({ toFake: ['performance'] });
  vi.stubEnv('TERM', 'xterm');
  let shown = '';
  const write = (piece, _encoding, done) => {
    shown += piece;
    done();
  };
  const work = async (report) => {
    for (const [index, wait] of waits.entries()) {
      vi.advanceTimersByTime(wait);
      report('Copying files', index, 2000);
    }
  };
  await withProgress(work, Object.assign(new Writable({ write }), { isTTY }));
  return shown;
}

test('slow work shows one line on a terminal, which is erased at the end', async () => {
  expect(await shownDuring([0, 1500, 1], true)).toBe(`${ERASE}Copying files: 1 of 2,000${ERASE}`);
});

test('nothing is shown for quick work, or in a pipe', async () => {
  expect([await shownDuring([0, 500], true), await shownDuring([0, 1500], false)]).toEqual(['', '']);
});
