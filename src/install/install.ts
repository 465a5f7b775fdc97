import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { namesIn, statOf } from '../files/disk.js';
import type { Repository } from '../git/repository.js';
import { textOf } from './block.js';
import { addHooks, HOOKS, hasHooks, type Note, removeHooks, SCRIPT } from './hook-files.js';
import { findHooksFolder, findManager, type HooksFolder, type Manager } from './setup.js';
import { lefthookLines, preCommitLines, WORKFLOW_PATH, workflow } from './templates.js';
import { Transaction } from './transaction.js';

export interface InstallOptions {
  /** `OWNER/REPO@REF`. */
  workflow?: string;
  /** Allow changes to a hooks folder outside the repository. */
  shared?: boolean;
}

/** In the Git directory, so that the hooks outlive the `npx` cache and need no `package.json`. */
const COPY = 'continuation-guard/package';
const COPIED_FOLDERS = ['dist/cli', 'hooks'];

/** Sets up the hooks from the package in `source`, and returns what to tell the user. */
export async function install(repo: Repository, source: string, options: InstallOptions): Promise<string[]> {
  if (options.workflow !== undefined && !/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(options.workflow)) {
    throw new GuardError(`--workflow must be OWNER/REPO@REF, not ${quoted(options.workflow)}.`);
  }
  const top = repo.requireWorkingTree();
  const folder = await findHooksFolder(repo);
  const manager = folder.isHusky ? undefined : findManager(top);
  const isOwnFolder = isPackageFolder(folder);
  if (!manager && !isOwnFolder) requireConsent(folder, options);

  const { lines, note } = journal(top);
  Transaction.run((files) => {
    // Hooks that other repositories share need a copy that they can all reach.
    const copy = join(folder.home === 'outside' && !manager ? folder.path : repo.location.commonFolder, COPY);
    if (!isOwnFolder && copyPackage(files, source, copy)) note('Copied the tool to', copy);
    if (!manager && !isOwnFolder) addHooks(files, folder, readFileSync(join(source, 'hooks', SCRIPT)), note);
    if (options.workflow) addWorkflow(files, join(top, WORKFLOW_PATH), workflow(options.workflow), note);
  });

  if (manager) return [...lines, ...managerAdvice(manager, top)];
  if (lines.length === 0) return ['The hooks are already installed. Nothing was changed.'];
  if (folder.isHusky) return [...lines, 'The hooks run through husky. Commit these files to share them.'];
  const awaitsHusky = folder.home === 'git' && statOf(join(top, '.husky'));
  return [
    ...lines,
    awaitsHusky ? 'husky is not active yet. Once it is, run install again.' : 'The hooks are installed.',
  ];
}

export async function uninstall(repo: Repository, options: InstallOptions): Promise<string[]> {
  const active = await findHooksFolder(repo);
  // The hooks may have been installed before core.hooksPath was set.
  const usual: HooksFolder = { path: join(repo.location.commonFolder, 'hooks'), isHusky: false, home: 'git' };
  if (hasHooks(active)) requireConsent(active, options);

  const { lines, note } = journal(repo.requireWorkingTree());
  Transaction.run((files) => {
    const homes = [repo.location.commonFolder, ...(active.home === 'outside' && hasHooks(active) ? [active.path] : [])];
    for (const folder of [active, usual]) if (hasHooks(folder)) removeHooks(files, folder, note);
    for (const copy of homes.map((home) => join(home, COPY))) {
      if (files.remove(copy)) note('Removed', copy);
      files.removeIfEmpty(dirname(copy));
    }
  });
  const manager = findManager(repo.requireWorkingTree());
  if (isPackageFolder(active)) lines.push('core.hooksPath still points at the hooks. Unset it with git config.');
  if (lines.length === 0) lines.push('The hooks are not installed. Nothing was changed.');
  return manager ? [...lines, `Take any continuation-guard entries out of the ${manager} configuration.`] : lines;
}

function journal(top: string): { lines: string[]; note: Note } {
  const lines: string[] = [];
  return { lines, note: (verb, path) => lines.push(`${verb} ${relative(top, path).replaceAll(sep, '/')}`) };
}

function requireConsent({ home, path }: HooksFolder, { shared }: InstallOptions): void {
  if (statOf(path)?.isDirectory() === false) {
    throw new GuardError(`core.hooksPath is ${path}, which switches hooks off. Unset it with git config.`);
  }
  if (home !== 'outside' || shared) return;
  throw new GuardError(
    `The hooks folder ${path} is outside this repository, and others may use it. Pass --shared to change it, or set core.hooksPath for this repository.`,
  );
}

/** Whether core.hooksPath points at the `hooks` folder of a copy of this package. */
function isPackageFolder({ path }: HooksFolder): boolean {
  return HOOKS.every((hook) => textOf(join(path, hook))?.includes(`guard_hook=${hook} `));
}

function copyPackage(files: Transaction, source: string, copy: string): boolean {
  return COPIED_FOLDERS.flatMap((folder) => {
    const names = namesIn(join(source, folder));
    const outdated = statOf(join(copy, folder))
      ? namesIn(join(copy, folder)).filter((name) => !names.includes(name))
      : [];
    return [
      ...names.map((name) => files.write(join(copy, folder, name), readFileSync(join(source, folder, name)), 0o755)),
      ...outdated.map((name) => files.remove(join(copy, folder, name))),
    ];
  }).includes(true);
}

function addWorkflow(files: Transaction, path: string, text: string, note: Note): void {
  const existing = [path, path.replace(/yml$/, 'yaml')].find((name) => statOf(name));
  if (!existing && files.write(path, Buffer.from(text), 0o644)) note('Created', path);
  else if (existing && textOf(existing) !== text) note('Kept the workflow that already exists:', existing);
}

function managerAdvice(manager: Manager, top: string): string[] {
  const dependency = 'node_modules/continuation-guard';
  const folder = statOf(join(top, dependency)) ? dependency : `"$(git rev-parse --git-common-dir)"/${COPY}`;
  if (manager === 'lefthook') {
    return [
      'lefthook manages the hooks here. Add these lines to its configuration, then run lefthook install:',
      '',
      ...lefthookLines(folder),
    ];
  }
  const activate = `pre-commit install ${HOOKS.map((hook) => `-t ${hook}`).join(' ')}`;
  return [
    `pre-commit manages the hooks here. Add these lines under "repos" in its configuration, then run ${activate}:`,
    '',
    ...preCommitLines(folder),
  ];
}
