import { messageOf } from '../base/guard-error.js';
import { readInputs } from './inputs.js';
import { Log } from './publish/log.js';
import { setEmptyOutputs } from './publish/outputs.js';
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
