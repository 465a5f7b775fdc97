import type { Command } from 'commander';
import { plural } from '../../base/phrases.js';
import {
  abandonTask,
  askTask,
  blockTask,
  noteTask,
  type OpenItem,
  pauseTask,
  resolveTask,
} from '../../writer/commands.js';
import { addTaskCommand, ID, type JsonOption, parseCount, printWrite, refusing, TELLING } from './task-shared.js';

// These are the commands that only add text to a run, and change its state.

export function registerNote(task: Command): void {
  addTaskCommand(task, 'note', 'Record progress.', '1 "The parser is done"')
    .addArgument(ID)
    .argument('<text...>', 'one note for each argument, so quote a sentence')
    .action(
      refusing(async (id: string, notes: string[], options: JsonOption) =>
        printWrite(await noteTask(id, notes, TELLING), options, `added ${plural(notes.length, 'note')}`),
      ),
    );
}

export function registerBlock(task: Command): void {
  addTaskCommand(task, 'block', 'Record what stops the work.', '1 "The staging database is down"')
    .addArgument(ID)
    .argument('<text>', 'what stands in the way')
    .action(
      refusing(async (id: string, text: string, options: JsonOption) =>
        printWrite(await blockTask(id, text, TELLING), options, 'added a blocker'),
      ),
    );
}

export function registerAsk(task: Command): void {
  addTaskCommand(task, 'ask', 'Record a decision that someone must make.', '1 "Should sessions expire?"')
    .addArgument(ID)
    .argument('<text>', 'the question')
    .action(
      refusing(async (id: string, text: string, options: JsonOption) =>
        printWrite(await askTask(id, text, TELLING), options, 'added a pending decision'),
      ),
    );
}

export function registerResolve(task: Command): void {
  addTaskCommand(task, 'resolve', 'Clear a blocker or a pending decision.', '1 --blocker 1 "The database is back"')
    .addArgument(ID)
    .argument('<text>', 'how it was settled, which is kept as a note')
    .option('--blocker <n>', 'its number in the briefing', parseCount)
    .option('--decision <n>', 'its number in the briefing', parseCount)
    .action(
      refusing(async (id: string, text: string, options: JsonOption & OpenItem) => {
        const item = options.blocker ? `blocker ${options.blocker}` : `decision ${options.decision}`;
        return printWrite(await resolveTask(id, options, text, TELLING), options, `resolved ${item}`);
      }),
    );
}

export function registerPause(task: Command): void {
  addTaskCommand(task, 'pause', 'Hand the run over to a later session.', '1 "Next, test the error page"')
    .addArgument(ID)
    .argument('[text]', 'a last note that says what to do next')
    .action(
      refusing(async (id: string, text: string | undefined, options: JsonOption) =>
        printWrite(await pauseTask(id, text, TELLING), options, 'paused'),
      ),
    );
}

export function registerAbandon(task: Command): void {
  addTaskCommand(task, 'abandon', 'End the run without completing it.', '1 "The API cannot do this"')
    .addArgument(ID)
    .argument('<text>', 'the reason, which is kept as a note')
    .action(
      refusing(async (id: string, reason: string, options: JsonOption) =>
        printWrite(await abandonTask(id, reason, TELLING), options, 'recorded the reason'),
      ),
    );
}
