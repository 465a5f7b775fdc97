// install --check. It follows the way from Git to our check by reading files, since running a hook would also run
// the user's part of it. Each function returns the cause and the remedy, or undefined if all is well.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readSetting } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { activeLines, splitAtBlock } from './block.js';
import { fallbackApplies } from './fallback.js';
import { filesWithBlock, isEnabled } from './hook-files.js';
import { findHooksFolders, firstChoiceOf, type HooksFolder, isPackageFolder } from './hooks-folder.js';
import { findDisablingInitFile, startsHusky } from './husky.js';
import { callsCheck, findsLefthook, isConfigured, isPreCommitScript, type Manager } from './managers.js';
import { COPY, HOOKS, type Hook } from './shell.js';
import { textOf } from './transaction.js';

const RUN_INSTALL = 'Run continuation-guard install.';

/** Says why a commit or a push in this worktree would not be checked. */
export async function verifyInstallation(repo: Repository): Promise<string | undefined> {
  const [folder] = await findHooksFolders(repo);
  return findObstacle(folder) ?? (await findToolFault(repo, folder));
}

/** Says why Git would not reach our check from one of a worktree's hooks. */
export function findObstacle(folder: HooksFolder): string | undefined {
  if (statSync(folder.path, { throwIfNoEntry: false })?.isDirectory() === false) {
    return `core.hooksPath is ${folder.path}, which switches hooks off. Unset it with git config.`;
  }
  for (const hook of HOOKS) {
    const obstacle = findHookObstacle(folder, hook);
    if (obstacle && !fallbackApplies(folder.worktree, hook)) return obstacle;
  }
  return undefined;
}

function findHookObstacle(folder: HooksFolder, hook: Hook): string | undefined {
  const { generated, manager } = folder;
  const path = join(generated ?? folder.path, hook);
  const stats = statSync(path, { throwIfNoEntry: false });
  const text = stats?.isFile() ? readFileSync(path, 'latin1') : '';
  if (stats && !isEnabled(stats)) return `Git ignores ${path}, because it is not executable. Run chmod +x on it.`;
  if (isPackageFolder(folder)) return stats ? undefined : `${path} is missing. Install the dependencies.`;

  const legacy = `${path}.legacy`;
  if (isPreCommitScript(text) && runsCheck(legacy, hook) && isEnabled(statSync(legacy))) return undefined;
  if (manager && text.includes(manager.signature)) return findManagerObstacle(folder, manager, hook, text);
  if (runsCheck(path, hook) || chainsToCheck(folder, text, hook)) return undefined;
  if (generated && startsHusky(generated, hook) && runsCheck(join(folder.path, hook), hook)) {
    const initFile = findDisablingInitFile();
    return initFile ? `${initFile} sets HUSKY=0, which switches the hooks off. Remove that.` : switchedOff('HUSKY=0');
  }
  const scripts = [path, join(folder.path, hook)];
  const stuck = scripts.find((script) => endsBeforeBlock(textOf(script)));
  if (stuck) return `${stuck} ends before our block. Move the block to the top.`;
  if (manager && !manager.ownHooks.includes(hook) && isConfigured(manager, hook)) {
    return `${manager.name} has not set up the ${hook} hook. Run ${manager.activate}.`;
  }
  return `The ${hook} hook does not run continuation-guard. ${RUN_INSTALL}`;
}

/** `script` is the hook that the manager wrote. */
function findManagerObstacle(folder: HooksFolder, manager: Manager, hook: Hook, script: string): string | undefined {
  const { name, file, activate, offSwitch } = manager;
  if (!isConfigured(manager, hook)) return `${file} lacks our present lines for ${hook}. ${RUN_INSTALL}`;
  if (name === 'simple-git-hooks' && !callsCheck(script, hook)) {
    return `${join(folder.path, hook)} is out of date. Run ${activate}.`;
  }
  if (name === 'simple-git-hooks' && hook === 'pre-push' && /\S.*\{ guard_refs=/.test(script)) {
    return `A command before ours in pre-push may use up the refs on stdin. Put ours first in ${file}, and run ${activate}.`;
  }
  if (name === 'lefthook' && !findsLefthook(script, folder.worktree)) {
    return `The hooks cannot find lefthook, so they run nothing. Install the dependencies here, or run ${activate} in the main worktree.`;
  }
  return switchedOff(offSwitch);
}

/** Whether a script gets to our check. */
function runsCheck(path: string, hook: Hook): boolean {
  const text = existsSync(path) ? readFileSync(path, 'latin1') : '';
  const { block } = splitAtBlock(text);
  if (!block) return callsCheck(text, hook);
  // The shell cannot read a block with CRLF.
  if (block.includes('\r') || endsBeforeBlock(text)) return false;
  // The block of version 1.0 needs a script beside it.
  return callsCheck(block, hook) || existsSync(join(path, '../continuation-guard.sh'));
}

function endsBeforeBlock(text: string): boolean {
  return /^(?:exit\b|exec +[^\d<> ])/m.test(splitAtBlock(text).before);
}

/** Whether another tool renamed our hook, for example to `pre-commit.old`, and its own script names that file. */
function chainsToCheck({ path: folder }: HooksFolder, text: string, hook: Hook): boolean {
  // The script may write the hook's name as a variable or a command, as in `"$0.old"`.
  const commands = activeLines(text)
    .join('\n')
    .replace(/(?:\$\w+|[})])"?/g, hook);
  return filesWithBlock(folder).some((path) => {
    const [name = ''] = path.slice(folder.length + 1).split(/[/\\]/);
    return name.startsWith(hook) && name !== hook && commands.includes(name) && runsCheck(path, hook);
  });
}

function switchedOff(setting: string): string | undefined {
  const [name = '', value = ''] = setting.split('=');
  return process.env[name]?.split(',').includes(value)
    ? `${setting} switches the hooks off. Unset ${name}.`
    : undefined;
}

/** Starts the tool as the hooks would. */
async function findToolFault(repo: Repository, folder: HooksFolder): Promise<string | undefined> {
  const places = isPackageFolder(folder)
    ? [join(folder.path, '..')]
    : [firstChoiceOf(folder).path, join(repo.location.commonFolder, COPY)];
  const root = places.find((place) => existsSync(join(place, 'hooks/pre-commit')));
  if (!root) return `The hooks cannot find the tool. ${RUN_INSTALL}`;

  for (const node of [await readSetting(repo, 'continuation-guard.node'), 'node']) {
    const result =
      node && spawnSync(node, [join(root, 'dist/cli/index.js'), 'hook', '--help'], { cwd: folder.worktree });
    if (!result || result.error) continue;
    if (result.status === 0) return undefined;
    const reason = /^continuation-guard: (.*)/.exec(String(result.stderr))?.[1];
    return `${node} cannot run the tool in ${root}. ${reason ?? `Install the package again. ${RUN_INSTALL}`}`;
  }
  return 'node is not on the PATH. Run: git config continuation-guard.node "$(node -p process.execPath)"';
}
