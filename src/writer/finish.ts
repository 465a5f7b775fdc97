import { Refusal, taskCommand } from '../base/refusal.js';
import { type Validation, validationOf } from '../digests/validation.js';
import { requireCommittableCode } from '../digests/working-code.js';
import type { Run } from '../sidecar/runs.js';
import { finish, recordValidation } from '../sidecar/steps.js';
import { NO_COMMANDS } from '../tasks/task-document.js';
import type { TaskId } from './locate.js';
import { notApplicableSummary } from './summary.js';
import { changeTask, requireBlock, type WriteOptions, type WriteResult } from './write.js';

const OBSTACLES: Partial<Record<Validation, string>> = {
  failed: 'a command failed when it was last verified',
  'not-run': 'a command that task.md requires has not passed',
  stale: 'the code has changed since it was verified',
  unchecked: 'another tool recorded its result, which cannot be held against this code',
};

/** Completes the run. It must be active, have nothing open, and have passed its validation on the code as it is. */
export function finishTask(id: TaskId, options: WriteOptions = {}): Promise<WriteResult> {
  return changeTask(id, options, async (open) => {
    const { repo, taskId } = open;
    const finished = finish(open.record);
    const block = requireBlock(open);
    const validation = await validationOf((finished.latestExecution as Run).validationSummary, block, {
      code: async () => (await requireCommittableCode(repo)).digest,
    });
    const obstacle = OBSTACLES[validation];
    if (obstacle) {
      throw new Refusal(
        `${taskId} cannot be finished while validation is ${validation}: ${obstacle}. Run ${taskCommand('verify', taskId)}.`,
      );
    }
    if (validation === 'undeclared') options.onNotice?.(`No test is recorded, because ${NO_COMMANDS}.`);
    return block.kind === 'not-applicable' ? recordValidation(finished, notApplicableSummary(block.reason)) : finished;
  });
}
