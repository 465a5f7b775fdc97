import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { GIT, guard, mustRun, run, temporary } from './process.ts';
import { sha256 } from './records.ts';

export const symlink = (target) => ({ target });
export const executable = (content) => ({ content, mode: 0o755 });

/** A folder that tests write to, and run the CLI in. */
export class Folder {
  constructor(path = temporary()) {
    this.path = path;
  }

  at(...parts) {
    return join(this.path, ...parts);
  }

  /** Takes a map from path to content, to `symlink(…)` or `executable(…)`, or to null for a deletion. */
  write(files) {
    for (const [name, file] of Object.entries(files)) {
      const path = this.at(name);
      rmSync(path, { recursive: true, force: true });
      if (file === null) continue;
      mkdirSync(dirname(path), { recursive: true });
      if (file.target) symlinkSync(file.target, path);
      else writeFileSync(path, file.content ?? file);
      if (file.mode) chmodSync(path, file.mode);
    }
    return this;
  }

  read(name) {
    return readFileSync(this.at(name), 'utf8');
  }

  guard(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return guard(args, { cwd: this.path, ...options });
  }

  /** Every path below, `.git` included, with its mode and content. */
  state(folder = '') {
    const entries = readdirSync(this.at(folder)).flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(this.at(path));
      if (stats.isDirectory()) return [[path, 'folder'], ...Object.entries(this.state(path))];
      return [
        [path, `${stats.mode} ${stats.isFile() ? sha256(readFileSync(this.at(path))) : readlinkSync(this.at(path))}`],
      ];
    });
    return Object.fromEntries(entries);
  }
}

export class Repo extends Folder {
  /** With files, they are its first commit. */
  static create(files, { path = temporary('repo-'), options = [] } = {}) {
    const repo = new Repo(path);
    mkdirSync(path, { recursive: true });
    repo.git('init', '--quiet', '--initial-branch=main', ...options);
    repo.git('config', 'maintenance.auto', 'false');
    repo.git('config', 'gc.auto', '0');
    if (files) repo.commit(files);
    return repo;
  }

  static clone(url, ...options) {
    const repo = new Repo(temporary('clone-'));
    repo.git('clone', '--quiet', ...options, url, '.');
    return repo;
  }

  git(...args) {
    return mustRun(GIT, args, { cwd: this.path });
  }

  /** For a command that may be refused. */
  tryGit(...args) {
    const options = typeof args.at(-1) === 'object' ? args.pop() : {};
    return run(GIT, args, { cwd: this.path, ...options });
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  stage(files = {}) {
    this.write(files).git('add', '--all');
    return this;
  }

  /** Commits without hooks, and returns the ID. */
  commit(files, ...options) {
    this.stage(files).git('commit', '--quiet', '--no-verify', '--allow-empty', '--message=change', ...options);
    return this.head;
  }

  /** Commits on another branch, and comes back. */
  commitOn(branch, files) {
    this.git('switch', '--quiet', branch);
    const id = this.commit(files);
    this.git('switch', '--quiet', '-');
    return id;
  }

  branch(name, ...start) {
    this.git('switch', '--quiet', '--create', name, ...start);
    return this;
  }

  check(...args) {
    return this.guard('check', '--format', 'json', ...args).json;
  }
}

export const codes = ({ findings }) => findings.map(({ code }) => code);
export const statuses = ({ sidecars }) => sidecars.map(({ status }) => status);
