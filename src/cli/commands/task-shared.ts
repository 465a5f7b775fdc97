import { Argument, type Command, type ParseOptionsResult } from 'commander';
import { Refusal } from '../../base/refusal.js';
import { printable } from '../../report/printable.js';
import type { WriteOptions, WriteResult } from '../../writer/write.js';
import { addCommand, type ExitCode, exitWith } from '../command.js';
import { print, printJson, tell } from '../terminal.js';

export interface JsonOption {
  json?: boolean;
}

export const ID: Argument = new Argument('<id>', 'the task, as TASK-007 or 7');

/** Notices go to stderr, so that they also reach someone who asked for JSON. */
export const TELLING: WriteOptions = { onNotice: tell };

const LOOKS_LIKE_OPTION = /^--?[a-z][\w-]*(?:=\S*)?$/i;

/** Adds a `task` command. Each has `--json`, and takes text that starts with a dash. */
export function addTaskCommand(task: Command, name: string, description: string, example: string): Command {
  const command = addCommand(task, name, description, `task ${name} ${example}`.trim()).option('--json', 'print JSON');
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => withDashedText(parseOptions(args));
  return command;
}

/** Takes "- fixed the parser" for text, while a single word such as `--jsno` is still an unknown option. */
function withDashedText({ operands, unknown }: ParseOptionsResult): ParseOptionsResult {
  const end = unknown.includes('--') ? unknown.indexOf('--') : unknown.length;
  const option = unknown.slice(0, end).filter((word) => LOOKS_LIKE_OPTION.test(word));
  if (option.length > 0) return { operands, unknown: option };
  return { operands: [...operands, ...unknown.toSpliced(end, 1)], unknown: [] };
}

/** Makes a command's action, in which a refusal is exit 1. */
export function refusing<Args extends unknown[]>(
  run: (...args: Args) => Promise<ExitCode>,
): (...args: Args) => Promise<void> {
  return exitWith((...args: Args) =>
    run(...args).catch((error: unknown): ExitCode => {
      if (!(error instanceof Refusal)) throw error;
      tell(error.message);
      return 1;
    }),
  );
}

/** Prints what a write did, as one line or as JSON. */
export function printWrite(result: WriteResult, { json }: JsonOption, event: string): 0 {
  const state = result.state === 'unknown' ? '' : ` The run is ${result.state}.`;
  if (json) printJson(result);
  else print([printable(`${result.taskId}: ${event}.${state}`)]);
  return 0;
}

/** Reads an option's value. Anything but digits gives NaN, which the library refuses by name. */
export function parseCount(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : Number.NaN;
}
