#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf } from '../guard-error.js';
import { program } from './program.js';
import { tell } from './terminal.js';

// A reader such as `head` may stop early. The exit code still says what was found.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`The output could not be written: ${error.message}`);
  process.exit(2);
});

// Only a command that ran to its end may say that all is fine.
process.exitCode = 2;
program()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) tell(messageOf(error));
    else if (error.exitCode === 0) process.exitCode = 0;
  });
