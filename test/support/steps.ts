import { Refusal } from '../../src/base/refusal.ts';
import { makeRoom } from '../../src/sidecar/room.ts';
import { serialize } from '../../src/sidecar/serialize.ts';
import * as steps from '../../src/sidecar/steps.ts';
import { SIDECAR_LIMIT } from '../../src/sidecar/validate.ts';
import { emptySummary, summaryOf } from '../../src/writer/summary.ts';
import { record, sha256 } from './records.ts';

export const IDENTITY = {
  path: '.wep/tasks/TASK-001-login/continuation.json',
  taskId: 'TASK-001',
  capsulePath: '.wep/tasks/TASK-001-login',
};

export const BLANK = { ...record('TASK-001-login'), latestExecution: null };

/** Takes random steps on a record as the writer does, without a repository. No two texts that it writes are alike. */
export function walker({ int, pick, some }, { padding = () => '', limit = 3 } = {}) {
  let serial = 0;
  const text = () => `text ${++serial}${padding()}`;
  const fresh = () => ({
    runId: `run_${++serial}`,
    budgetAccountId: `budget_${serial}`,
    limit,
    validationSummary: emptySummary(),
  });
  const start = (value) => steps.start(value, { retry: int(0, 2) === 0, fresh: fresh() });
  const note = (value) => steps.note(value, some(1, 6, text));
  const verify = (value) => {
    const results = some(1, 3, (index) => ({
      command: `check ${index}${padding()}`,
      status: pick(['passed', 'failed']),
    }));
    return steps.recordValidation(value, summaryOf(results, sha256(text())));
  };
  const choices = [
    ...[start, start, note, note, note, verify],
    (value) => steps.block(value, text()),
    (value) => steps.ask(value, text()),
    (value) => steps.resolve(value, 'blockers', 1, text()),
    (value) => steps.resolve(value, 'decisionsPending', int(1, 2), text()),
    (value) => steps.pause(value, pick([undefined, text()])),
    (value) => pick([steps.finish, steps.finish, steps.abandon])(value, text()),
  ];

  /** Returns the same object if the step is refused. */
  function step(value) {
    try {
      const next = makeRoom(pick(choices)(value)).record;
      return serialize(next).length > SIDECAR_LIMIT ? value : next;
    } catch (error) {
      if (error instanceof Refusal) return value;
      throw error;
    }
  }
  return { step, walk: (value, most) => some(1, most, () => step).reduce((next, take) => take(next), value) };
}
