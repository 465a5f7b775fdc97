import type { Command } from 'commander';
import { addCommand, type CommandTable, registerNamed } from '../command.js';

const writes = (): Promise<typeof import('./task-writes.js')> => import('./task-writes.js');

const TASK_COMMANDS: CommandTable = {
  create: () => import('./task-create.js'),
  start: () => import('./task-start.js'),
  note: async () => ({ register: (await writes()).registerNote }),
  block: async () => ({ register: (await writes()).registerBlock }),
  ask: async () => ({ register: (await writes()).registerAsk }),
  resolve: async () => ({ register: (await writes()).registerResolve }),
  verify: () => import('./task-verify.js'),
  pause: async () => ({ register: (await writes()).registerPause }),
  finish: () => import('./task-finish.js'),
  abandon: async () => ({ register: (await writes()).registerAbandon }),
  brief: () => import('./task-brief.js'),
  list: () => import('./task-list.js'),
  merge: () => import('./task-merge.js'),
  renumber: () => import('./task-renumber.js'),
};

export function register(program: Command, args: readonly string[]): Promise<void> {
  // Otherwise the program would take a note such as "-V prints nothing" for its own option.
  program.enablePositionalOptions();
  const task = addCommand(program, 'task', "Write a task's record, and brief the next agent.", 'task list');
  return registerNamed(task, TASK_COMMANDS, args);
}
