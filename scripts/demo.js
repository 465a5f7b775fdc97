// Shows the built hook and CLI at work in a temporary repository. It needs Node and Git, and no install.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PROJECT = fileURLToPath(new URL('..', import.meta.url));
const TASK = '.wep/tasks/TASK-001-login';
const SIDECAR = `${TASK}/continuation.json`;
const DOCUMENTS = ['task.md', 'context.md', 'plan.md', 'acceptance-criteria.md', 'review-checklist.md'];
const PROGRAMS = { git: ['git'], 'continuation-guard': [process.execPath, join(PROJECT, 'dist/cli/index.js')] };

const record = readFileSync(join(PROJECT, 'docs/example.json'), 'utf8');
const cwd = mkdtempSync(join(tmpdir(), 'continuation-guard-demo-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));

// The user's Git settings, such as signing, stay out of it.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

function write(path, text) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}

function run(line, expectedCode = 0) {
  const [name, ...args] = line.split(' ');
  const [command, ...first] = PROGRAMS[name];
  const { status, stdout, stderr, error } = spawnSync(command, [...first, ...args], { cwd, env, encoding: 'utf8' });
  if (status === expectedCode) return stdout + stderr;
  console.error(`The demo stopped at "${line}": ${error?.message ?? stdout + stderr}`);
  process.exit(1);
}

function show(story, line, expectedCode) {
  console.log(`# ${story}\n$ ${line}\n${run(line, expectedCode)}`);
}

run('git init --quiet --initial-branch=main');
run('git config user.name agent');
run('git config user.email agent@example.invalid');
run('git commit --allow-empty --message=start');
show('A new repository gets the hooks.', 'continuation-guard install');

run('git switch --create login');
for (const name of DOCUMENTS) write(`${TASK}/${name}`, `${name}\n`);
write('login.js', 'export const login = () => true;\n');
write(SIDECAR, record.replace('"active"', '"in-progress"').replace('"blockers"', '"blocker"'));
run('git add --all');
show('An agent writes some code, and makes two slips in its sidecar.', 'git commit --quiet --message=login', 1);

write(SIDECAR, record);
run('git commit --all --message=login');
show('It mends them and commits. A reviewer approves that commit.', 'git tag reviewed');

write(SIDECAR, record.replace('"active"', '"completed"'));
show('The agent records that it is done.', 'git commit --quiet --all --message=done');
show('The review still holds.', 'continuation-guard current reviewed --base main');

write('login.js', 'export const login = () => false;\n');
show('After a change to the code, it does not.', 'continuation-guard current reviewed --base main', 1);
