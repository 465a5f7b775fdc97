import {
  anyString,
  digest,
  listOf,
  mapOf,
  matching,
  object,
  oneOf,
  openObject,
  orNull,
  type Schema,
} from '../json/vocabulary.js';

export const PHASES = ['planning', 'implementing', 'validating', 'reviewing', 'blocked', 'complete'] as const;

export const ID_PATTERN = '^[a-zA-Z0-9][a-zA-Z0-9_-]{0,79}$';
export const ID_RULE = '1 to 80 of A-Z a-z 0-9 _ -, starting with a letter or digit';

const id = matching(ID_PATTERN, ID_RULE);

export const checkpointSchema: Schema = object(
  {
    'schema-version': oneOf(1),
    'checkpoint-id': id,
    'task-id': id,
    phase: oneOf(...PHASES),
    'git-snapshot': orNull(anyString),
    anchors: mapOf(digest),
    'created-utc': anyString,
  },
  {
    'decision-id': orNull(id),
    'next-action-id': orNull(id),
    'acceptance-path': orNull(anyString),
    'remaining-path': orNull(anyString),
    'context-id': orNull(id),
    'run-id': orNull(id),
    'framework-pin': orNull(anyString),
  },
);

const selection = openObject({ path: anyString, sha256: matching('^[0-9a-f]{64}$', '64 lower-case hex digits') });

export const contextSchema: Schema = openObject({}, { selected: orNull(listOf(selection)) });

export const runSchema: Schema = openObject({}, { validation: orNull(listOf(openObject({ 'evidence-id': id }))) });
