import { installedCommand } from '../support/agents.ts';
import { Folder } from '../support/repo.ts';
import { command, row } from './measure.ts';
import { emptyNode } from './peers.ts';

const RUNS = 31;

/**
 * Times both hooks as a client runs them, from the line in its settings. It takes a repository on `main` with nothing
 * uncommitted, and leaves it so.
 */
export async function agentHooks({ size, repo }) {
  const start = repo.git('branch', '--show-current');
  repo.guard('install', '--agent', 'codex');
  const input = new Folder().write({ payload: JSON.stringify({ cwd: repo.path }) }).at('payload');
  const time = (name, hook, pattern) => {
    const line = `${installedCommand(repo, 'codex', hook)} < "$0"`;
    const ours = command(
      repo.path,
      ['sh', '-c', line, input],
      ({ code, output }) => code === 0 && pattern.test(output),
    );
    return row(size, name, ours, { '`node -e 0`': emptyNode(repo.path) }, RUNS);
  };

  repo.branch('agent-hooks').commit({ 'agent.txt': 'committed\n' });
  repo.write({ 'agent.txt': 'edited\n' });
  await time('session-start hook, no task on the branch', 'session-start', /open tasks/);
  await time('stop hook, no sidecar changed', 'stop', /^$/);

  const { taskId } = repo.guard('task', 'create', 'Measure the hooks', '--check', 'true', '--json').json;
  const { path } = repo.guard('task', 'start', taskId, '--json').json;
  await time('session-start hook, one task', 'session-start', /Validation: not-run/);
  repo.commit();
  repo.guard('task', 'verify', taskId);
  await time('session-start hook, one verified task', 'session-start', /Validation: current/);
  await time('stop hook, one valid sidecar changed', 'stop', /^$/);
  repo.write({ [path]: '{' });
  await time('stop hook, one broken sidecar', 'stop', /"block"/);

  repo.git('switch', '--quiet', '--discard-changes', start);
  repo.git('branch', '--delete', '--force', 'agent-hooks');
  repo.guard('uninstall');
}
