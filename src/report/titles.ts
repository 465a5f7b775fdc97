import type { Finding } from '../base/finding.js';

/** A few words for each code, for annotations and SARIF. */
export const TITLES: Record<Finding['code'], string> = {
  'too-large': 'Sidecar too large',
  encoding: 'Sidecar is not UTF-8',
  syntax: 'Sidecar is not JSON',
  schema: 'Sidecar breaks a field rule',
  identity: 'Sidecar names another task',
  'unsupported-version': 'Unsupported schema version',
  misplaced: 'Sidecar in the wrong place',
  'not-regular-file': 'Not a regular file',
  'duplicate-task': 'Task ID used twice',
  'blocked-path': 'Sidecar may not be read',
  'unusable-policy': 'Unusable wep policy',
  secret: 'Credential in a sidecar',
  'duplicate-key': 'Key given twice',
  'capsule-drift': 'Task documents differ from their digest',
  'budget-reset': 'Attempt count went down',
  'run-rewritten': 'Ended run rewritten',
  'local-state': 'Local record committed',
};
