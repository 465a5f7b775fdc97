import { plural } from '../phrases.js';
import { createSnapshot, pruneSnapshots } from '../review/snapshot.js';
import { type ExitCode, print, printFields } from './terminal.js';

export async function create(taskId: string, { json }: { json?: boolean }): Promise<ExitCode> {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => interrupt.abort(new Error('it was interrupted.')));
  printFields(await createSnapshot(taskId, { signal: interrupt.signal }), json);
  return 0;
}

export async function prune({ keep }: { keep: string }): Promise<ExitCode> {
  const deleted = await pruneSnapshots({ keep: /^\d+$/.test(keep) ? Number(keep) : Number.NaN });
  print([...deleted, `Deleted ${plural(deleted.length, 'snapshot')}.`]);
  return 0;
}
