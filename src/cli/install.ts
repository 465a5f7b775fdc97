import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { withRepository } from '../git/repository.js';
import * as hooks from '../install/install.js';
import { printable } from '../report/printable.js';
import { type ExitCode, print } from './terminal.js';

export async function install(options: hooks.InstallOptions): Promise<ExitCode> {
  // The running script is dist/cli/index.js, perhaps by way of npm's symlink.
  const source = resolve(realpathSync(process.argv[1] as string), '../../..');
  return report(await withRepository(undefined, (repo) => hooks.install(repo, source, options)));
}

export async function uninstall(options: hooks.InstallOptions): Promise<ExitCode> {
  return report(await withRepository(undefined, (repo) => hooks.uninstall(repo, options)));
}

function report(lines: readonly string[]): ExitCode {
  print(lines.map(printable));
  return 0;
}
