import type { Command } from 'commander';
import { addCommand } from '../command.js';

export function register(hook: Command): void {
  addCommand(hook, 'merge-driver', 'Merge three versions of a sidecar for Git.', 'hook merge-driver %O %A %B %P');
}
