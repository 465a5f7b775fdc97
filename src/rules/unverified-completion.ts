import type { Validation } from '../digests/validation.js';
import type { Rule } from './rule.js';

/** The ways in which a completed run's tests fall short. Each completes the sentence "… is completed, but …". */
export const SHORTFALLS: Partial<Record<Validation, string>> = {
  failed: 'a test failed',
  'not-run': 'a required test has not passed',
  stale: 'its tests passed on other code',
};

export const unverifiedCompletion: Rule<'unverified-completion'> = {
  code: 'unverified-completion',
  title: 'Completed without passing tests on this code',
  defaultSeverity: 'warning',

  checkRecord({ source, record, becameCompleted, validation }) {
    const shortfall = becameCompleted && SHORTFALLS[validation];
    if (!shortfall) return [];
    const remedy = `Run continuation-guard task verify ${record.task.taskId}, and commit the sidecar with the code that it tested.`;
    return [source.atValue(['latestExecution', 'state'], `The run is completed, but ${shortfall}. ${remedy}`)];
  },
};
