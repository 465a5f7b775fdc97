import { type Command, Option } from 'commander';
import { GuardError } from '../../base/guard-error.js';
import { quoted } from '../../base/phrases.js';
import { purgeHandoffs } from '../../tdd-pro/purge.js';
import { readHandoff } from '../../tdd-pro/read.js';
import type { HandoffOptions } from '../../tdd-pro/write.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { printJson, tell } from '../terminal.js';

export function register(program: Command): void {
  addCommand(
    program,
    'handoff',
    'Write, read or purge claude-tdd-pro agent continuations.',
    'handoff --write --session-id s2 --parent-session-id s1 --parent-cl-id login --current-phase green --context-summary "The form is done." --next-action "Add the tests"',
  )
    .addOption(new Option('--write', 'write a record').conflicts(['read', 'purgeStale']))
    .addOption(new Option('--read', 'print a record, if its parent is active and it is recent').conflicts('purgeStale'))
    .option('--purge-stale', 'delete records that are more than 24 hours old')
    .option('--session-id <id>', "the record's name")
    .option('--parent-session-id <id>', 'the session that hands over')
    .option('--parent-cl-id <id>', 'the change that it was working on')
    .option('--current-phase <phase>', 'how far it got')
    .option('--context-summary <text>', 'what the successor must know, in at most 500 characters')
    .option('--next-action <text>', 'what the successor should do first')
    .option('--next-rationale <text>', 'why that comes first')
    .option('--completed-steps-file <file>', 'a JSON list of {step_id, completed_at, summary}')
    .option('--pending-steps-file <file>', 'a JSON list of {step_id, queued_at, prerequisite_ids}')
    .option('--last-tool-calls-file <file>', 'a JSON list, of which the last ten items are kept')
    .option('--now <time>', 'an ISO time to use in place of the current time')
    .action(exitWith(run));
}

// These messages keep the fragments of claude-tdd-pro's that users' scripts match.

async function run(options: HandoffOptions & { write?: true; read?: true; purgeStale?: true }): Promise<ExitCode> {
  if (options.write) return write(options);
  if (options.read) return read(options);
  if (options.purgeStale) return purge(options);
  throw new GuardError('One of --write, --read and --purge-stale is required.');
}

async function write(options: HandoffOptions): Promise<ExitCode> {
  const { writeHandoff } = await import('../../tdd-pro/write.js');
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
