import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { blocks, page, transcriptPattern } from '../support/manual.ts';
import { POSIX, PROJECT, run, temporary } from '../support/process.ts';
import { hosted } from '../support/pull.ts';
import { Folder, Repo } from '../support/repo.ts';

/** Stands for this project on GitHub, with its release tag. */
function releasedPackage() {
  const repo = Repo.create();
  const { files } = JSON.parse(page('package.json'));
  for (const name of ['package.json', ...files].filter((name) => existsSync(join(PROJECT, name)))) {
    cpSync(join(PROJECT, name), repo.at(name), { recursive: true });
  }
  repo.commit();
  repo.git('tag', 'v1');
  return repo;
}

/** Returns a function that types one command into a terminal, which keeps its folder and its variables. */
function terminal(cwd) {
  const env = { STATE: new Folder().write({ state: '' }).at('state'), npm_config_offline: 'true' };
  const save = '{ export -p; echo "cd \'$PWD\'"; } > "$STATE"';
  return (line) => run('sh', ['-c', `exec 2>&1; . "$STATE"\n${line}\n${save}`], { cwd, env }).stdout;
}

test.runIf(POSIX)('the page leads from an empty repository to a merged pull request', async () => {
  const origin = Repo.create(undefined, { options: ['--bare'] });
  const dependency = `git+${pathToFileURL(releasedPackage().path)}`;
  const offline = (line) =>
    line
      .replace('github:OWNER/continuation-guard', dependency)
      .replace('https://github.com/YOU/greeter.git', origin.path);

  const home = temporary();
  const type = terminal(home);
  const steps = page('docs/getting-started.md').split(/^## \d\. /m);
  const follow = (number) => {
    for (const block of blocks(steps[number], 'shell-session')) {
      const transcript = block.match(/^\$ (?!node test).*/gm).map((line) => `${line}\n${type(offline(line.slice(2)))}`);
      expect(transcript.join('')).toMatch(transcriptPattern(block));
    }
  };

  for (const number of [1, 2, 3, 4, 5]) follow(number);
  const { hub } = await hosted(new Repo(join(home, 'greeter')));
  hub.headBranch = 'greeting';
  expect((await hub.run()).outputs).toMatchObject({ valid: 'true', 'sidecar-count': '1' });
  hub.approve('colleague');

  follow(6);
  const expected = {
    'review-boundary': 'CURRENT',
    'reviewed-from': 'approval',
    'unverified-count': '0',
    setbacks: '0',
  };
  expect((await hub.run()).outputs).toMatchObject(expected);

  const merger = Repo.clone(origin.path);
  merger.git('merge', '--quiet', '--no-ff', '--no-edit', 'origin/greeting');
  merger.git('push', '--quiet');
  follow(7);
  expect(steps).toHaveLength(8);
});
