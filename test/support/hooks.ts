import { symlinkSync } from 'node:fs';
import { HOOKS } from './process.ts';
import { Folder, Repo } from './repo.ts';
import { which } from './which.ts';

export const commit = (repo, ...options) => repo.tryGit('commit', '--quiet', '--message=change', ...options);

/** A repository whose core.hooksPath is this package's `hooks` folder. */
export function hooked(files, options) {
  const repo = Repo.create(files, options);
  repo.git('config', 'core.hooksPath', HOOKS);
  return repo;
}

/** Gives a repository an `origin` that has its present branch. */
export function publish(repo) {
  const format = repo.git('rev-parse', '--show-object-format');
  const origin = Repo.create(undefined, { options: ['--bare', `--object-format=${format}`] });
  repo.git('remote', 'add', 'origin', origin.path);
  repo.git('push', '--quiet', '--no-verify', '--set-upstream', 'origin', 'HEAD');
  return origin;
}

/** The PATH of a desktop client: Git and a shell, and no Node. */
export function withoutNode() {
  const folder = new Folder();
  for (const name of ['git', 'sh', 'cat']) symlinkSync(which(name), folder.at(name));
  return { env: { PATH: folder.path } };
}
