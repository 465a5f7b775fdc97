import type { Command } from 'commander';
import { addCommand } from '../command.js';

export function register(program: Command): void {
  addCommand(program, 'task', "Write a task's record, and brief the next agent.", 'task list');
}
