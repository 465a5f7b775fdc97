import { delimiter } from 'node:path';
import { ENV, GIT } from './process.ts';
import { executable, Folder } from './repo.ts';

/** A `git` for the PATH that notes each call, runs `before`, and then runs the real one. */
export function spyOnGit(before = ':') {
  const folder = new Folder();
  const log = folder.at('calls');
  folder.write({
    calls: '',
    git: executable(`#!/bin/sh\necho "$*" >>'${log}'\n{ ${before}\n} >>'${log}'\nexec '${GIT}' "$@"\n`),
  });
  return {
    env: { PATH: folder.path + delimiter + ENV.PATH },
    calls: () => folder.read('calls').split('\n').slice(0, -1),
  };
}

/** A `git` for the PATH in which one command, or each of a list, is a shell script of the test's. */
export function replaceInGit(command, script) {
  const git = executable(
    `#!/bin/sh\nreal='${GIT}'\ncase $1 in ${[command].flat().join('|')})\n${script}\nexit\nesac\nexec "$real" "$@"\n`,
  );
  return { PATH: new Folder().write({ git }).path + delimiter + ENV.PATH };
}
