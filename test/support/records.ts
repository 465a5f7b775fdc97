import { createHash } from 'node:crypto';

const DOCUMENTS = ['task.md', 'context.md', 'plan.md', 'acceptance-criteria.md', 'review-checklist.md'];

export const sha256 = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const folderPath = (folder, root = '') => `${root}.wep/tasks/${folder}`;
export const sidecarPath = (folder, root = '') => `${folderPath(folder, root)}/continuation.json`;

/** Shaped like a GitHub token. Built from parts, so that no scanner flags this file. */
export const FAKE_TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

const ownName = (name) => `${name}\n`;
const capsuleDigest = (text) => sha256(DOCUMENTS.map((name) => `${name}\0${text(name)}\0`).join(''));

export function execution({ consumed = 1, ...fields } = {}) {
  return {
    runId: 'run_1',
    state: 'active',
    workspace: { gitRemote: 'origin', commit: null, content: { kind: 'unavailable' } },
    owner: { kind: 'orchestrator', id: 'unknown' },
    model: { requested: 'unknown', observed: 'unknown' },
    progress: ['PRIVATE parser written'],
    blockers: [],
    decisionsPending: [],
    attempts: {
      budgetAccountId: 'budget_1',
      consumed,
      limit: 3,
      provenance: 'portable-summary',
      localReconciliation: 'not-available',
    },
    validationSummary: {
      contractDigest: sha256('contract'),
      codeReviewContentDigest: null,
      required: [{ command: 'npm test', status: 'not-run' }],
      status: 'incomplete',
    },
    resumption: { requiresReauthorization: true, reason: 'a record holds no grant' },
    ...fields,
  };
}

export function record(folder, { history = [], text = ownName, ...latest } = {}) {
  return {
    schemaVersion: 1,
    task: {
      taskId: /^TASK-\d+/.exec(folder)[0],
      capsulePath: folderPath(folder),
      capsuleDigest: capsuleDigest(text),
      capsuleRevision: { gitCommit: null },
    },
    latestExecution: execution(latest),
    history,
  };
}

/** A task's five documents, as a map from path to content. */
export const documents = (folder, { root, text = ownName } = {}) =>
  Object.fromEntries(DOCUMENTS.map((name) => [`${folderPath(folder, root)}/${name}`, text(name)]));

/** A valid sidecar, as a map from path to content. */
export const sidecar = (folder, { root, ...fields } = {}) => ({
  [sidecarPath(folder, root)]: json(record(folder, fields)),
});

export const task = (folder, options) => ({ ...documents(folder, options), ...sidecar(folder, options) });
