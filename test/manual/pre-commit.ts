// npm run test:pre-commit: real commits and pushes under the pre-commit framework. It needs 3.2 or later on the PATH.
import assert from 'node:assert/strict';
import { commit, publish } from '../support/hooks.ts';
import { blocks, page } from '../support/manual.ts';
import { mustRun, PROJECT } from '../support/process.ts';
import { FAKE_TOKEN, sidecar, sidecarPath, task } from '../support/records.ts';
import { Repo } from '../support/repo.ts';

const TASK = 'TASK-001-login';
const CONFIG = '.pre-commit-config.yaml';

const host = Repo.create();
mustRun('cp', ['-R', '.pre-commit-hooks.yaml', 'hooks', 'dist', host.path], { cwd: PROJECT });
host.commit();
host.git('tag', 'v1.1.0');

const SETUPS = {
  "the docs' configuration": () => blocks(page('docs/hooks.md'), 'yaml')[0].replace(/https:\S+/, host.path),
  'the lines that install prints': (repo) => `repos:\n${repo.guard('install').stdout.split('\n\n')[1]}`,
};

function expectResult({ code, output }, isAccepted, pattern) {
  assert((code === 0) === isAccepted && pattern.test(output) && !output.includes(FAKE_TOKEN), output);
}

for (const [name, configure] of Object.entries(SETUPS)) {
  const repo = Repo.create({ ...task(TASK), [CONFIG]: 'repos: []\n' });
  repo.commit({ [CONFIG]: configure(repo) });
  publish(repo);
  mustRun('pre-commit', ['install', '-t', 'pre-commit', '-t', 'pre-merge-commit', '-t', 'pre-push'], {
    cwd: repo.path,
  });

  expectResult(commit(repo.stage({ [sidecarPath(TASK)]: '{' })), false, /\[syntax\]/);
  expectResult(commit(repo.stage(sidecar(TASK, { consumed: 2 }))), true, /Passed/);
  expectResult(repo.tryGit('push'), true, /main -> main/);

  repo.branch('broken').commit({ [sidecarPath('TASK-002')]: '{}' });
  expectResult(repo.tryGit('push', 'origin', 'broken'), false, /\[schema\]/);

  repo.git('switch', '--quiet', 'main');
  repo.commit(sidecar(TASK, { consumed: 2, progress: [FAKE_TOKEN] }));
  repo.commit(sidecar(TASK, { consumed: 3 }));
  expectResult(repo.tryGit('push'), false, /In commit .*\[secret\]/);
  console.log(`pre-commit works with ${name}.`);
}
