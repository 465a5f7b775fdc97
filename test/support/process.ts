import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { which } from './which.ts';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/cli/index.js');
export const ACTION = join(PROJECT, 'dist/action/index.js');
export const HOOKS = join(PROJECT, 'hooks');
export const GIT = which('git');

/** Windows has no FIFOs, modes or line breaks in names, and symlinks only by privilege. */
export const POSIX = process.platform !== 'win32';

let root = process.env.GUARD_TEST_ROOT;

export function temporary(prefix = 'folder-') {
  if (!root) {
    root = mkdtempSync(join(tmpdir(), 'guard-'));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  return realpathSync.native(mkdtempSync(join(root, prefix)));
}

const inherited = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'TEMP', 'TMP', 'TMPDIR'].filter(
  (name) => process.env[name],
);

/** Nothing of the user's: no Git configuration, no proxy, and no variable of a hook or a workflow. */
export const ENV = {
  ...Object.fromEntries(inherited.map((name) => [name, process.env[name]])),
  HOME: temporary('home-'),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'T',
  GIT_AUTHOR_EMAIL: 't@example.invalid',
  GIT_COMMITTER_NAME: 'T',
  GIT_COMMITTER_EMAIL: 't@example.invalid',
};

function resultOf(code, stdout, stderr) {
  return {
    code,
    stdout,
    stderr,
    output: stdout + stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}

export function run(command, args, { env, ...options } = {}) {
  const child = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 30, env: { ...ENV, ...env }, ...options });
  if (child.error && child.error.code !== 'EPIPE') throw child.error;
  return resultOf(child.status, child.stdout, child.stderr);
}

export function mustRun(command, args, options) {
  const { code, stdout, output } = run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} gave ${code}:\n${output}`);
  return stdout.trim();
}

/** For a child that talks to a server in this process, or that is to be interrupted. */
export function start(command, args, { env, ...options } = {}) {
  const child = spawn(command, args, { env: { ...ENV, ...env }, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const [stdout, stderr] = [[], []];
  child.stdout?.on('data', (piece) => stdout.push(piece));
  child.stderr?.on('data', (piece) => stderr.push(piece));
  const done = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) => resolve(resultOf(code, String(Buffer.concat(stdout)), String(Buffer.concat(stderr)))));
  });
  return Object.assign(done, { child });
}

export const guard = (args, options) => run(process.execPath, [CLI, ...args], options);

/** npm with the user's own registry settings. */
export function npm(args, cwd) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(GIT_|npm_(package|lifecycle|config_local))/.test(name),
  );
  const script = process.env.npm_execpath;
  const [command, ...first] = script?.endsWith('npm-cli.js') ? [process.execPath, script] : ['npm'];
  return mustRun(command, [...first, ...args], { cwd, env: Object.fromEntries(own) });
}
