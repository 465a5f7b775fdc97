// npm run test:agents [-- NAME...]: the real clients, against a model on loopback. It needs Linux, with `unshare` and
// `ip`, and AGENT_CLIENTS must name a folder outside this project in which the clients are installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HOSTILE_NOTE, NOTE, withAgents } from '../support/agents.ts';
import { addWorktree, BROKEN } from '../support/hooks.ts';
import { start } from '../support/process.ts';
import { Folder } from '../support/repo.ts';
import { clients, PACKAGES } from './agents/clients.ts';
import { startModel } from './agents/model.ts';

const modules = resolve(process.env.AGENT_CLIENTS ?? '', 'node_modules');
if (!process.env.AGENT_CLIENTS || !PACKAGES.every((name) => existsSync(resolve(modules, name)))) {
  console.error(`Set AGENT_CLIENTS to a folder in which you ran: npm install --ignore-scripts ${PACKAGES.join(' ')}`);
  process.exit(2);
}

// The script starts itself again in a network namespace that has only loopback.
if (!process.env.AGENTS_ISOLATED) {
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync(
    'unshare',
    ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...again],
    {
      stdio: 'inherit',
      env: { ...process.env, AGENTS_ISOLATED: '1' },
    },
  );
  if (error) throw error;
  process.exit(status ?? 2);
}
if (Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('There is a network here. Unset AGENTS_ISOLATED.');

const CLIENTS = clients(modules);
const NAMES = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CLIENTS);
const model = await startModel();

/** Runs one session, and counts what the model had been told by its last request. */
async function session(name, project, cwd) {
  const { command, env, home = {} } = CLIENTS[name](model.url, project);
  const options = { cwd, env: { ...env, HOME: new Folder().write(home).path }, timeout: 120_000 };
  model.requests.length = 0;
  const { code, output } = await start(command[0], command.slice(1), options);
  const counts = (text) => model.requests.map((request) => request.split(text).length - 1);
  const told = {
    code,
    briefings: counts(NOTE).at(-1),
    // Claude Code shows the reason of one block in two places, so this counts the requests that brought a new one.
    errors: counts('[syntax]').filter((count, index, all) => count > (all[index - 1] ?? 0)).length,
    // Codex leaves out the descriptions for a model that it does not know.
    hasSkill: /Records the progress of a task|continuation-guard\/SKILL\.md/.test(model.requests.at(-1)),
    hasRawTag: counts(HOSTILE_NOTE.split('\n')[0]).some(Boolean),
  };
  return { told, output };
}

async function expectTold(situation, expected, repo, { folder = repo.path, names = NAMES, project = repo.path } = {}) {
  for (const name of names.filter((each) => NAMES.includes(each))) {
    const { told, output } = await session(name, project, folder);
    const isRight = isDeepStrictEqual(told, { code: 0, hasSkill: true, hasRawTag: false, ...expected });
    console.log(`${isRight ? 'ok    ' : 'FAILED'} ${name}: ${situation}`);
    if (isRight) continue;
    console.log(told, output);
    process.exitCode = 1;
  }
}

const repo = withAgents();
await expectTold('briefed once', { briefings: 1, errors: 0 }, repo);
await expectTold('told once of a broken sidecar', { briefings: 0, errors: 1 }, repo.write(BROKEN));
repo.git('restore', '.');

repo.git('switch', '--quiet', '--create', 'unrelated', 'main');
await expectTold('told nothing on an unrelated branch', { briefings: 0, errors: 0 }, repo);

const worktree = addWorktree(repo, 'work');
const inWorktree = { project: repo.path };
await expectTold('briefed once in a new worktree', { briefings: 1, errors: 0 }, worktree, inWorktree);
// The other two do not load a project's hooks from a subfolder.
const inSubfolder = { ...inWorktree, folder: worktree.at('src'), names: ['codex', 'copilot'] };
await expectTold('briefed once in a subfolder', { briefings: 1, errors: 0 }, worktree, inSubfolder);
worktree.commit(BROKEN);
await expectTold('told once of a committed one there', { briefings: 0, errors: 1 }, worktree, inWorktree);
worktree.git('switch', '--quiet', '--create', 'other', 'main');
await expectTold('told nothing on an unrelated branch there', { briefings: 0, errors: 0 }, worktree, inWorktree);

const onlyClaude = withAgents(['claude']);
await expectTold("briefed by Claude Code's hook alone", { briefings: 1, errors: 0 }, onlyClaude, {
  names: ['copilot'],
});

const withoutTool = withAgents().write({ ...BROKEN, '.git/continuation-guard': null });
await expectTold('goes on without the tool', { briefings: 0, errors: 0 }, withoutTool);

model.close();
