import { messageOf } from '../guard-error.js';
import { readInputs } from './inputs.js';
import { Log } from './log.js';
import { setEmptyOutputs } from './outputs.js';
import { run } from './run.js';

async function main(): Promise<void> {
  const log = new Log();
  try {
    await run(readInputs(), log);
  } catch (error) {
    log.fail(messageOf(error));
    setEmptyOutputs(messageOf(error));
  }
}

void main();
