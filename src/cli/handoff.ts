import { GuardError } from '../guard-error.js';
import { purgeHandoffs } from '../local/handoff-purge.js';
import { readHandoff } from '../local/handoff-read.js';
import type { HandoffOptions } from '../local/handoff-write.js';
import { quoted } from '../phrases.js';
import { type ExitCode, printJson, tell } from './terminal.js';

// Scripts match fragments of these messages, which are claude-tdd-pro's.

export async function run(
  options: HandoffOptions & { write?: true; read?: true; purgeStale?: true },
): Promise<ExitCode> {
  if (options.write) return write(options);
  if (options.read) return read(options);
  if (options.purgeStale) return purge(options);
  throw new GuardError('One of --write, --read and --purge-stale is required.');
}

async function write(options: HandoffOptions): Promise<ExitCode> {
  const { writeHandoff } = await import('../local/handoff-write.js');
  tell(`wrote ${(await writeHandoff(options)).path}`);
  return 0;
}

async function read(options: HandoffOptions): Promise<ExitCode> {
  const reading = await readHandoff(options.sessionId, options);
  if (reading.status !== 'active') {
    tell(reading.reason);
    return 1;
  }
  const { record } = reading;
  printJson(record);
  const counts = `completed_steps=${record.completed_steps.length} pending_steps=${record.pending_steps.length}`;
  tell(
    `resume parent_session_id=${record.parent_session_id} next_action=${quoted(record.next_action.action)} ${counts}`,
  );
  return 0;
}

async function purge(options: HandoffOptions): Promise<ExitCode> {
  const { purged, unreadable } = await purgeHandoffs(options);
  for (const { path, reason } of unreadable) tell(`kept ${path}: ${reason}`);
  for (const path of purged) tell(`purged ${path}`);
  tell(`purged=${purged.length}`);
  return 0;
}
