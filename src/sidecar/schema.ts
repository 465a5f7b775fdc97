import {
  about,
  absent,
  digest,
  integerFrom,
  listOf,
  matching,
  object,
  oneOf,
  orNull,
  type Schema,
  when,
} from '../json/vocabulary.js';
import { LONGEST_HISTORY, LONGEST_LIST, LONGEST_TEXT, TERMINAL_STATES } from './runs.js';

// The one definition of a sidecar. The validator, the types and the published schema are made from it.

const OPEN_STATES: readonly string[] = ['planned', 'ready', 'active', 'blocked', 'handoff-requested'];

const text: Schema = {
  type: 'string',
  minLength: 1,
  maxLength: LONGEST_TEXT,
  expected: 'a string of 1 to 1,024 UTF-16 code units',
};
const reason: Schema = { ...text, pattern: '\\S', expected: `${text.expected} that is not blank` };
const commit = orNull(matching('^(?:[0-9a-f]{40}|[0-9a-f]{64})$', 'a commit ID of 40 or 64 lower-case hex digits'));

function name(prefix: string, longest: number): Schema {
  return matching(`^${prefix}[A-Za-z0-9_-]{1,${longest}}$`, `"${prefix}" and 1 to ${longest} of A-Z a-z 0-9 _ -`);
}

const snapshotFields = {
  snapshotId: about('The review snapshot.', name('SNAPSHOT:', 128)),
  reviewContentDigest: about('From `continuation-guard digest`.', digest),
  availability: about('Whether the snapshot was found intact.', oneOf('verified', 'unavailable')),
};
const withoutSnapshot = absent('when kind is "unavailable", which goes with no other key');

const content: Schema = {
  ...object({ kind: oneOf('unavailable', 'judge-snapshot') }, snapshotFields),
  allOf: [
    when('kind', ['judge-snapshot'], { properties: snapshotFields, required: Object.keys(snapshotFields) }),
    when('kind', ['unavailable'], {
      properties: Object.fromEntries(Object.keys(snapshotFields).map((key) => [key, withoutSnapshot])),
    }),
  ],
};

const attempts = object({
  budgetAccountId: about('Runs that share an account share its count.', name('budget_', 80)),
  consumed: about('Attempts used so far. It may be above the limit, and should never go down.', {
    anyOf: [integerFrom(0), oneOf('unknown')],
    expected: `${integerFrom(0).expected}, or "unknown"`,
  }),
  limit: about('Attempts allowed.', integerFrom(1)),
  provenance: about('Where the count comes from.', oneOf('portable-summary', 'legacy-local-log', 'unknown')),
  localReconciliation: about(
    "How the count compares with this machine's log.",
    oneOf('not-available', 'reconciled', 'conflict'),
  ),
});

const NOT_APPLICABLE = 'not-applicable-to-runtime';
const whenComplete = 'when the summary\'s status is "complete"';
const whenNotApplicable = `when the summary's status is "${NOT_APPLICABLE}"`;

const validationSummary: Schema = {
  ...object(
    {
      contractDigest: about('The digest of the validation contract.', digest),
      codeReviewContentDigest: about('The digest of the code that was validated.', orNull(digest)),
      required: about(
        'The commands that must pass. No tool runs them from here.',
        listOf(object({ command: text, status: oneOf('passed', 'failed', 'not-run') }), LONGEST_LIST),
      ),
      status: about(
        `"complete" needs a code digest and only passed commands; "${NOT_APPLICABLE}" needs a reason and none.`,
        oneOf('unknown', 'incomplete', 'complete', NOT_APPLICABLE),
      ),
    },
    { reason: about(`Why nothing needs running. Only with "${NOT_APPLICABLE}".`, reason) },
  ),
  allOf: [
    when('status', ['complete'], {
      properties: {
        codeReviewContentDigest: { type: 'string', expected: `${digest.expected} ${whenComplete}` },
        required: {
          type: 'array',
          minItems: 1,
          expected: `a list of at least one command ${whenComplete}`,
          items: {
            type: 'object',
            expected: 'an object with "command" and "status"',
            properties: { status: { enum: ['passed'], expected: `"passed" ${whenComplete}` } },
          },
        },
      },
    }),
    when('status', [NOT_APPLICABLE], {
      required: ['reason'],
      properties: {
        reason: { expected: `${reason.expected} ${whenNotApplicable}` },
        required: { type: 'array', maxItems: 0, expected: `an empty list ${whenNotApplicable}` },
      },
    }),
    when('status', ['unknown', 'incomplete', 'complete'], {
      properties: { reason: absent(`unless the summary's status is "${NOT_APPLICABLE}"`) },
    }),
  ],
};

function execution(title: string, states: readonly string[]): Schema {
  const fields = object({
    runId: about('Differs from every other run ID in the record.', name('run_', 80)),
    state: about('How far the run got. A run in history has ended.', oneOf(...states)),
    workspace: about('Where the run worked.', object({ gitRemote: text, commit, content })),
    owner: about('Who ran it.', object({ kind: oneOf('orchestrator', 'manual-session'), id: text })),
    model: about('The model asked for, and the one that answered.', object({ requested: text, observed: text })),
    progress: about('What is done.', listOf(text, LONGEST_LIST)),
    blockers: about('What stands in the way.', listOf(text, LONGEST_LIST)),
    decisionsPending: about('What someone has yet to decide.', listOf(text, LONGEST_LIST)),
    attempts: about('The budget of attempts.', attempts),
    validationSummary: about('What the run says it validated.', validationSummary),
    resumption: about(
      'A record grants nothing: resuming always needs fresh authorisation.',
      object({ requiresReauthorization: oneOf(true), reason }),
    ),
  });
  return { ...fields, title };
}

export const sidecarSchema: Schema = about(
  "How far the work on a wep task got. It is the agent's declaration, not proof.",
  object({
    schemaVersion: oneOf(1),
    task: about(
      'The task that this record stands beside.',
      object({
        taskId: about("The ID in the folder's name.", matching('^TASK-[0-9]+$', "the ID in the task folder's name")),
        capsulePath: about(
          'The task folder, from the folder that holds .wep.',
          matching('^\\.wep/tasks/[^/]+$', '".wep/tasks/" and the name of the task folder'),
        ),
        capsuleDigest: about('The digest of the five documents, from `continuation-guard digest`.', digest),
        capsuleRevision: about('The commit that the documents were read at.', object({ gitCommit: commit })),
      }),
    ),
    latestExecution: about(
      'The present or last run.',
      orNull(execution('Execution', [...OPEN_STATES, ...TERMINAL_STATES])),
    ),
    history: about('Earlier runs.', listOf(execution('PastExecution', TERMINAL_STATES), LONGEST_HISTORY)),
  }),
);
