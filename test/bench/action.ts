import { join } from 'node:path';
import { Hub } from '../support/github/hub.ts';
import { BASIC, REPOSITORY } from '../support/github/server.ts';
import { mustRun, temporary } from '../support/process.ts';
import { Folder } from '../support/repo.ts';
import { command, ONLY, row } from './measure.ts';
import { ALL_SIDECARS, ajv } from './peers.ts';

const LONG_BRANCH = 2000;

/** Times the action on three approved pull requests: with no claim, with a verified task, and of many commits. */
export async function action({ size, repo, paths }) {
  if (!ONLY.test('action')) return;
  const hub = await Hub.serving(repo);
  const task = (...args) => repo.guard('task', ...args, '--json').json;
  const pullRequest = (headBranch, afterApproval) => {
    repo.branch(headBranch, 'main').write({ 'notes.txt': 'feature\n' });
    const { taskId } = task('create', 'Measured', '--check', 'exit 0');
    const { path } = task('start', taskId);
    repo.commit();
    const pull = hub.openPull({ headBranch });
    const before = pull.approve('alice').commit.oid;
    afterApproval(taskId, path);
    repo.commit();
    return { ...pull.pullPayload(), before };
  };
  const payloads = {
    plain: pullRequest('plain', (id) => task('note', id, 'Done.')),
    claim: pullRequest('claim', (id) => [task('verify', id), task('finish', id)]),
    long: pullRequest('long', (_, path) => addCommits(repo, path)),
  };

  const job = (payload, validation) => async (prefix) => {
    const run = await hub.run({}, { payload, node: [...prefix, process.execPath] });
    return () => {
      const isRight = run.report.sidecars.filter((sidecar) => sidecar.validation === validation).length === 1;
      const isWhole = Number(run.outputs['sidecar-count']) === paths.length + 1;
      if (run.outputs['metadata-only'] !== 'true' || !isRight || !isWhole) throw new Error(run.log);
    };
  };
  const peer = { 'clone and ajv-cli': cloneThenAjv(hub, paths.length + 1) };
  await row(size, 'action, one approval', job(payloads.plain, 'not-run'), peer);
  await row(size, 'action, a verified task', job(payloads.claim, 'current'), {
    'no claim': job(payloads.plain, 'not-run'),
  });
  await row(size, 'action, 2,000 commits', job(payloads.long, 'not-run'), {}, 3);
  hub.close();
  repo.git('switch', '--quiet', 'main');
}

/** Every commit changes the sidecar, so that each has a version to search. */
function addCommits(repo, path) {
  const commits = Array.from({ length: LONG_BRANCH }, (_, index) => {
    const text = repo.read(path).replace('"progress": []', `"progress": ["Finished step ${index}."]`);
    const header = `commit refs/heads/long\ncommitter T <t@example.invalid> ${1767225600 + index} +0000\ndata 0\n`;
    const parent = index === 0 ? 'from refs/heads/long^0\n' : '';
    return `${header}${parent}M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  });
  mustRun('git', ['fast-import', '--quiet'], { cwd: repo.path, input: commits.join('') });
  repo.git('reset', '--quiet', '--hard');
}

const cloneThenAjv = (hub, count) => async () => {
  const folder = new Folder(temporary());
  const credentials = ['-c', `http.extraHeader=Authorization: Basic ${BASIC}`];
  const clone = ['git', ...credentials, 'clone', '--depth=1', '--branch=plain', `${hub.url}/${REPOSITORY}`, 'clone'];
  (await command(folder.path, clone, ({ code }) => code === 0)([]))();
  const confirm = await ajv(join(folder.path, 'clone'), ALL_SIDECARS, count)([]);
  return () => [confirm(), folder.write({ clone: null })];
};
