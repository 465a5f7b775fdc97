// npm run test:act: the docs' workflows under actionlint, and the first two under act against the stand-in.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Hub } from '../support/github/hub.ts';
import { TOKEN } from '../support/github/server.ts';
import { workflows } from '../support/manual.ts';
import { mustRun, PROJECT, start } from '../support/process.ts';
import { sidecar, sidecarPath, task } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';

// act looks for an outside address when it starts, so all of this runs in a network that has only loopback.
if (process.argv[2] !== 'isolated') {
  const unshare = process.getuid() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const again = [process.execPath, ...process.execArgv, process.argv[1], 'isolated'];
  const script = 'ip link set lo up && exec "$@"';
  process.exit(
    spawnSync('unshare', [...unshare, 'sh', '-c', script, 'sh', ...again], { stdio: 'inherit' }).status ?? 1,
  );
}

const files = new Folder().write(Object.fromEntries(workflows().map((text, index) => [`${index}.yml`, text])));
const own = readdirSync(join(PROJECT, '.github/workflows')).map((name) => join('.github/workflows', name));
mustRun('actionlint', [...own, ...workflows().map((_, index) => files.at(`${index}.yml`))], { cwd: PROJECT });
console.log(`actionlint accepts ${own.length + workflows().length} workflows.`);

const TASK = 'TASK-001-login';
const repo = Repo.create({ 'app.txt': 'old\n' });
repo.branch('feature').commit({ 'app.txt': 'new\n', ...task(TASK) });
const hub = await Hub.serving(repo);
hub.approve('alice');
const action = new Folder();
mustRun('cp', ['-R', 'action.yml', 'dist', action.path], { cwd: PROJECT });

function act(workflow) {
  files.write({ 'event.json': JSON.stringify(hub.pullPayload()) });
  const args = [
    ...['pull_request', '--workflows', files.at(workflow), '--eventpath', files.at('event.json')],
    ...['--platform', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-'],
    ...['--no-cache-server', '--action-offline-mode', '--secret', `GITHUB_TOKEN=${TOKEN}`],
    ...['--local-repository', `OWNER/continuation-guard@v1=${action.path}`],
    ...Object.entries(hub.urls).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
  ];
  return start('act', args, { cwd: repo.path, env: { ACT_DISABLE_VERSION_CHECK: '1' } });
}

function expectRun(what, { code, output }, expectedCode, pattern) {
  assert(code === expectedCode && pattern.test(output), output);
  console.log(`act: ${what}.`);
}

repo.commit(sidecar(TASK, { consumed: 2 }));
expectRun("the README's workflow finds the review current", await act('0.yml'), 0, /review-boundary=CURRENT/);
expectRun("the required status's workflow runs", await act('1.yml'), 0, /metadata-only=true/);
assert.equal(hub.status.state, 'success');

repo.commit({ [sidecarPath(TASK)]: '{,}' });
expectRun('a broken sidecar fails the job', await act('0.yml'), 1, /file=\.wep\/tasks\/TASK-001-login.*line=1/);
hub.close();
