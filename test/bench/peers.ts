import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { npm, PROJECT, temporary } from '../support/process.ts';
import { command } from './measure.ts';

const PACKAGES = ['ajv-cli@5.0.0', '@sourcemeta/jsonschema@16.11.0'];
const FOLDER = join(tmpdir(), 'continuation-guard-bench-peers');
const SCHEMA = join(PROJECT, 'dist/continuation.schema.json');

if (!existsSync(join(FOLDER, 'node_modules/ajv-cli'))) {
  mkdirSync(FOLDER, { recursive: true });
  npm(['install', '--prefix', FOLDER, '--ignore-scripts', ...PACKAGES], FOLDER);
}

const BINARY = `jsonschema-${process.platform}-${process.arch.replace('x64', 'x86_64')}`;

export const ALL_SIDECARS = '.wep/tasks/*/continuation.json';

export const ajv = (cwd, files, count) =>
  command(
    cwd,
    [process.execPath, join(FOLDER, 'node_modules/ajv-cli/dist/index.js'), 'validate', '-s', SCHEMA, '-d', files],
    ({ code, output }) => code === 0 && output.match(/ valid$/gm).length === count,
  );

/** The native binary itself, without its Node launcher, in its fastest mode, and with the files already listed. */
export const sourcemeta = (cwd, paths) =>
  command(
    cwd,
    [
      join(FOLDER, 'node_modules/@sourcemeta/jsonschema/build/github-releases', BINARY),
      'validate',
      '--fast',
      SCHEMA,
      ...paths,
    ],
    ({ code }) => code === 0,
  );

export const emptyNode = (cwd) => command(cwd, [process.execPath, '-e', '0'], ({ code }) => code === 0);

export const sha256sum = (cwd) =>
  command(cwd, ['sh', '-c', 'git ls-files -z | xargs -0 sha256sum >/dev/null'], ({ code }) => code === 0);

/** Copies the working tree, without `.git`, to a new folder on the same disk. */
export const copyAll = (repo) => (prefix) => {
  const names = readdirSync(repo.path).filter((name) => name !== '.git');
  return command(repo.path, ['cp', '-a', ...names, temporary()], ({ code }) => code === 0)(prefix);
};
