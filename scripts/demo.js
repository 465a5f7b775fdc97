// Takes one task through the whole loop in a temporary repository. It needs Node and Git, and no install.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/cli/index.js', import.meta.url));
const PROGRAMS = { git: ['git'], 'continuation-guard': [process.execPath, CLI] };
const cwd = mkdtempSync(join(tmpdir(), 'continuation-guard-demo-'));
const sidecar = join(cwd, '.wep/tasks/TASK-001-add-a-login/continuation.json');
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));

// The user's Git settings, such as signing, stay out of it.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
Object.assign(env, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });

function run(line, { exit = 0, input } = {}) {
  const [name, ...args] = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  const [command, ...first] = PROGRAMS[name];
  const { status, stdout, stderr, error } = spawnSync(command, [...first, ...args], { cwd, env, input });
  if (status === exit) return `${stderr}${stdout}`;
  console.error(`The demo stopped at "${line}": ${error?.message ?? `${stderr}${stdout}`}`);
  process.exit(1);
}
const tell = (story) => console.log(`\n# ${story}`);
const show = (line, options) => console.log(`$ ${line}\n${run(line, options)}`.trimEnd());
const showFirstLine = (line) => console.log(`$ ${line}\n${run(line).split('\n')[0]}`);
const commit = () => run('git add --all') + run('git commit --message=work');

run('git init --initial-branch=main');
run('git config user.name agent');
run('git config user.email agent@example.invalid');
run('continuation-guard install --agent claude');
commit();
run('git switch --create login');
tell('An agent creates a task, writes some of the code, and runs out of time.');
show('continuation-guard task create "Add a login" --check "node login.js"');
showFirstLine('continuation-guard task start 1');
writeFileSync(join(cwd, 'login.js'), 'console.log("The login works.");\n');
show('continuation-guard task pause 1 "The form is written. It has not been tested."');
commit();
tell("A second agent's session starts, and a hook gives its model this briefing.");
const answer = JSON.parse(run('continuation-guard hook session-start --agent claude', { input: '{}' }));
console.log(answer.hookSpecificOutput.additionalContext);
tell('It takes the task over, and verify runs the test for it. A reviewer approves the commit.');
showFirstLine('continuation-guard task start 1');
show('continuation-guard task verify 1');
commit();
show('git tag approved');
tell('It edits the record by hand, and types "blocker" for "blockers".');
writeFileSync(sidecar, readFileSync(sidecar, 'utf8').replace('"blockers"', '"blocker"'));
show('git commit --all --message=done', { exit: 1 });
tell('It undoes that, and uses the command. Only the record has changed, so the approval still holds.');
show('git restore .');
show('continuation-guard task finish 1');
show('git commit --quiet --all --message=done');
show('continuation-guard current approved --base main');
