import type { Command } from 'commander';
import { addCommand, type CommandTable, registerNamed } from '../command.js';

const agentHooks = (): Promise<typeof import('./agent-hooks.js')> => import('./agent-hooks.js');

const HOOKS: CommandTable = {
  'pre-commit': () => import('./pre-commit.js'),
  'pre-push': () => import('./pre-push.js'),
  'merge-driver': () => import('./merge-driver.js'),
  'session-start': async () => ({ register: (await agentHooks()).registerSessionStart }),
  stop: async () => ({ register: (await agentHooks()).registerStop }),
};

export function register(program: Command, args: readonly string[]): Promise<void> {
  const description = "Run one of the hooks. Git, hook managers and agents' clients call this.";
  return registerNamed(addCommand(program, 'hook', description, 'hook pre-commit'), HOOKS, args);
}
