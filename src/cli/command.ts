import { Argument, type Command } from 'commander';

/** 0: fine. 1: something was found, or the request was refused. 2: the command could not run. */
export type ExitCode = 0 | 1 | 2;

export const TASK_ID: Argument = new Argument('<task-id>', 'such as TASK-001');

/** Adds a command whose help ends with an example. */
export function addCommand(parent: Command, name: string, description: string, example: string): Command {
  return withExample(parent.command(name).description(description), example);
}

export function withExample(command: Command, example: string): Command {
  return command.addHelpText('after', `\nExample:\n  continuation-guard ${example}`);
}

/** Turns a function that returns an exit code into a command's action. */
export function exitWith<Args extends unknown[]>(
  run: (...args: Args) => Promise<ExitCode>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    process.exitCode = await run(...args);
  };
}

/** Maps each command's name to its module, in the order of the help. `register` gets the arguments after the name. */
export type CommandTable = Record<
  string,
  () => Promise<{ register(parent: Command, args: readonly string[]): void | Promise<void> }>
>;

/** Loads only the command that the first argument names. The help, an alias and a misspelt name need them all. */
export async function registerNamed(parent: Command, table: CommandTable, args: readonly string[]): Promise<void> {
  const named = Object.entries(table).find(([name]) => name === args[0])?.[1];
  for (const load of named ? [named] : Object.values(table)) await (await load()).register(parent, args.slice(1));
}
