export function hasConflictMarkers(text: string): boolean {
  return /^<{7,}(?: |\r?$)/m.test(text);
}

/** Joins two versions of a file, with conflict markers around all that lies between their first and last difference. */
export function withConflictMarkers(oursBytes: Buffer, theirsBytes: Buffer): Buffer {
  const ours = linesOf(oursBytes);
  const theirs = linesOf(theirsBytes);
  const shortest = Math.min(ours.length, theirs.length);
  let head = 0;
  while (head < shortest && ours[head] === theirs[head]) head++;
  let tail = 0;
  while (head + tail < shortest && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;

  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail);
  const conflict = ['<<<<<<< ours', ...middle(ours), '=======', ...middle(theirs), '>>>>>>> theirs'];
  return Buffer.from([...ours.slice(0, head), ...conflict, ...ours.slice(ours.length - tail), ''].join('\n'), 'latin1');
}

/** A side may be broken, and Latin-1 keeps every byte of it. */
function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').replace(/\n$/, '').split('\n');
}
