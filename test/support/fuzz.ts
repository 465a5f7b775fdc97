import assert from 'node:assert/strict';
import { Ajv } from 'ajv';
import { page } from './manual.ts';
import { CANARY, LEAK, mutator } from './mutate.ts';
import { execution, folderPath, record, sha256, sidecarPath } from './records.ts';

const fitsSchema = new Ajv({ unicode: false, allowUnionTypes: true, logger: false }).compile(
  JSON.parse(page('dist/continuation.schema.json')),
);

const ENDED = execution({
  runId: 'run_0',
  state: 'completed',
  workspace: {
    gitRemote: CANARY,
    commit: 'a'.repeat(40),
    content: {
      kind: 'judge-snapshot',
      snapshotId: `SNAPSHOT:${CANARY}`,
      reviewContentDigest: sha256('code'),
      availability: 'verified',
    },
  },
  validationSummary: {
    contractDigest: sha256('contract'),
    codeReviewContentDigest: sha256('code'),
    required: [{ command: CANARY, status: 'passed' }],
    status: 'complete',
  },
});

function parsed(bytes) {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch {
    return undefined;
  }
}

/** A second opinion, from the published schema and the format's other rules. */
function expectedStatus(bytes, taskId) {
  const value = bytes.length > 65_536 ? undefined : parsed(bytes);
  if (Number.isInteger(value?.schemaVersion) && value.schemaVersion !== 1) return 'unsupported';
  if (!fitsSchema(value)) return 'invalid';
  const ids = [value.latestExecution, ...value.history].flatMap((run) => run?.runId ?? []);
  const isOwn = value.task.taskId === taskId && value.task.capsulePath === folderPath(taskId);
  return isOwn && new Set(ids).size === ids.length ? 'valid' : 'invalid';
}

export function assertInside(bytes, { line, column }) {
  const text = String(bytes).split('\n')[line - 1];
  assert(text !== undefined && column >= 1 && column <= Math.max(1, text.length), `${line}:${column} in ${bytes}`);
}

/** Gives the built CLI `count` spoilt sidecars, checks all that it says, and returns their statuses. */
export function fuzzSidecars(repo, seed, count) {
  const { json, pick } = mutator(seed);
  const tasks = Array.from({ length: count }, (_, index) => `TASK-${index}`);
  const files = Object.fromEntries(
    tasks.map((id) => [sidecarPath(id), json(record(id, { history: pick([[], [ENDED]]) }))]),
  );
  const { json: report, stdout, stderr } = repo.write(files).guard('check', '--audit', '--format', 'json');
  assert.equal(stderr, '');
  assert.equal(new RegExp(`.*(?:${LEAK.source}|undefined).*`).exec(stdout)?.[0], undefined);
  assert.equal(report.sidecars.length, count);

  const explained = new Set(report.findings.filter(({ severity }) => severity === 'error').map(({ path }) => path));
  for (const { path, taskId, status } of report.sidecars) {
    assert.equal(status, expectedStatus(files[path], taskId), String(files[path]));
    assert.equal(explained.has(path), status !== 'valid', String(files[path]));
  }
  for (const found of report.findings) assertInside(files[found.path], found);
  return report.sidecars.map(({ status }) => status);
}
