import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { nameSome, plural } from '../base/phrases.js';
import { Refusal, taskCommand } from '../base/refusal.js';
import { isCode } from '../digests/code.js';
import { requireCommittableCode, type WorkingCode } from '../digests/working-code.js';
import { LONGEST_LIST, type ValidationSummary } from '../sidecar/runs.js';
import { recordValidation, verifiableRun } from '../sidecar/steps.js';
import type { TaskId } from './locate.js';
import { type CommandResult, emptySummary, notApplicableSummary, summaryOf } from './summary.js';
import { requireText } from './text.js';
import {
  applyStep,
  type OpenTask,
  openForWriting,
  requireBlock,
  type WriteOptions,
  type WriteResult,
  withPlace,
} from './write.js';

export interface VerifyOptions extends WriteOptions {
  /** Where the commands' output goes. By default they share this process's stdout and stderr. */
  output?: 'inherit' | 'stderr' | 'ignore' | undefined;
  /** This is called before each command runs. */
  onCommand?: ((command: string) => void) | undefined;
  /** Aborting it sends SIGTERM to the running command's shell, and nothing is recorded. */
  signal?: AbortSignal | undefined;
}

export interface VerifyResult extends WriteResult {
  validation: 'current' | 'failed' | 'not-applicable' | 'undeclared';
  commands: CommandResult[];
}

const STREAMS = { inherit: 'inherit', stderr: 2, ignore: 'ignore' } as const;

/** A person or a supervisor sends these. A command that dies of any other signal has failed. */
export const INTERRUPTS: readonly string[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs the commands that the task's `task.md` requires, and records how they went on which code. */
export function verifyTask(id: TaskId, options: VerifyOptions = {}): Promise<VerifyResult> {
  return withPlace(id, options, async (place) => {
    const open = await openForWriting(place);
    const { runId } = verifiableRun(open.record);
    const block = requireBlock(open);
    const { summary, ...outcome } =
      block.kind === 'commands'
        ? await runAll(open, block.required, options)
        : { summary: notApplicableSummary(block.reason), validation: 'not-applicable' as const, commands: [] };

    // No lock was held while the commands ran, so the task is read again.
    const written = await applyStep(place, options, (now) => {
      if (options.signal?.aborted) throw unrecorded(open, 'The commands were interrupted.');
      if (!isDeepStrictEqual(requireBlock(now), block)) throw unrecorded(open, 'The commands in task.md changed.');
      if (verifiableRun(now.record).runId !== runId) throw unrecorded(open, 'Another run was opened meanwhile.');
      return recordValidation(now.record, summary);
    });
    return { ...written, ...outcome };
  });
}

async function runAll(
  open: OpenTask,
  required: readonly string[],
  options: VerifyOptions,
): Promise<Pick<VerifyResult, 'validation' | 'commands'> & { summary: ValidationSummary }> {
  if (required.length === 0) return { summary: emptySummary(), validation: 'undeclared', commands: [] };
  if (required.length > LONGEST_LIST) {
    throw new Refusal(
      `task.md requires more than the ${LONGEST_LIST} commands that a record holds. Move some to a script.`,
    );
  }
  for (const command of required) requireText('A command in task.md', command);

  const before = await requireCommittableCode(open.repo);
  const commands: CommandResult[] = [];
  for (const command of required) {
    const status = await run(command, open.root, options);
    if (status === 'interrupted') throw unrecorded(open, 'The commands were interrupted.');
    commands.push({ command, status });
  }

  const after = await requireCommittableCode(open.repo);
  if (after.digest !== before.digest) {
    const failures = commands.filter(({ status }) => status === 'failed').length;
    const changed = failures > 0 ? `${plural(failures, 'command')} failed, and the code changed` : 'The code changed';
    const cause = `${changed} while the commands ran: ${nameSome(changedPaths(before, after))}.`;
    throw unrecorded(open, `${cause} If they write such files, have Git ignore them.`);
  }
  for (const notice of differencesFromCi(after)) options.onNotice?.(notice);
  const summary = summaryOf(commands, after.digest);
  return { summary, validation: summary.status === 'complete' ? 'current' : 'failed', commands };
}

async function run(
  command: string,
  cwd: string,
  { output = 'inherit', onCommand, signal }: VerifyOptions,
): Promise<CommandResult['status'] | 'interrupted'> {
  if (signal?.aborted) return 'interrupted';
  onCommand?.(command);
  // Without input, a test runner neither asks a question nor waits in its watch mode.
  const child = spawn(command, { cwd, shell: true, stdio: ['ignore', STREAMS[output], STREAMS[output]], signal });
  const [code, endedBy] = await once(child, 'exit').catch((error: unknown) => {
    if (signal?.aborted) return [];
    throw error;
  });
  if (signal?.aborted || INTERRUPTS.includes(endedBy)) return 'interrupted';
  return code === 0 ? 'passed' : 'failed';
}

/** Says where the commands saw other files than they would in a fresh checkout. */
function differencesFromCi({ untracked, leftOut, offDiskCount }: WorkingCode): string[] {
  return [
    untracked.length > 0 &&
      `Untracked files count as code, and CI will not see them until they are committed: ${nameSome(untracked)}.`,
    leftOut.length > 0 &&
      `The result does not cover ${nameSome(leftOut)}, which the policy blocks. Have Git ignore such a file, or run git add on it and verify again.`,
    offDiskCount > 0 && `This checkout is sparse, so the commands did not see ${plural(offDiskCount, 'tracked file')}.`,
  ].filter((notice) => typeof notice === 'string');
}

function changedPaths(...sides: [WorkingCode, WorkingCode]): string[] {
  const [before, after] = sides.map(({ entries }) => new Map(entries.map(({ path, mode, id }) => [path, mode + id])));
  const paths = new Set(sides.flatMap(({ entries }) => entries.map(({ path }) => path)));
  return [...paths].filter((path) => isCode(path) && before?.get(path) !== after?.get(path));
}

function unrecorded({ taskId }: OpenTask, cause: string): Refusal {
  return new Refusal(`${cause} Nothing was recorded, so run ${taskCommand('verify', taskId)} again.`);
}
