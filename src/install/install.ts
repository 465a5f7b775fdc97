import { join } from 'node:path';
import { statOf } from '../files/disk.js';
import { readSetting } from '../git/clone-settings.js';
import type { Repository } from '../git/repository.js';
import { type Agent, CLIENTS } from '../hooks/clients.js';
import { addAgents, removeAgents } from './agents/agents.js';
import { addFallback, removeFallback } from './fallback.js';
import { addHooks, filesWithBlock, removeHooks } from './hook-files.js';
import {
  defaultHooksPath,
  findHooksFolders,
  firstChoiceOf,
  type HooksFolder,
  isPackageFolder,
  requireConsent,
} from './hooks-folder.js';
import { guardWorktree, HUSKY_HOOKS, prepareNewWorktrees, releaseWorktree } from './husky.js';
import { callsCheck, isConfigured, managerAdvice } from './managers.js';
import { addMergeDriver, removeMergeDriver } from './merge-driver.js';
import { COPY, HOOKS, WORKTREE_HOOKS } from './shell.js';
import { copyTool, removeTool } from './tool-copy.js';
import { listFolder, Transaction } from './transaction.js';
import { findObstacle } from './verify.js';
import { addWorkflow, placeholderAdvice, workflowText } from './workflow.js';

export interface InstallOptions {
  /** `OWNER/REPO@REF`. */
  workflow?: string;
  /** Allow changes to a hooks folder outside the repository. */
  shared?: boolean;
  /** The clients that get the session hooks and the skill. */
  agent?: Agent[];
}

/** Sets up the clone from the package in `source`, and returns what to tell the user. */
export async function install(repo: Repository, source: string, options: InstallOptions): Promise<string[]> {
  const workflow = options.workflow === undefined ? undefined : workflowText(options.workflow);
  const folders = await findHooksFolders(repo);
  const [folder] = folders;
  const { manager } = folder;
  const hooks = isPackageFolder(folder) ? [] : (manager?.ownHooks ?? (folder.generated ? HUSKY_HOOKS : HOOKS));
  if (hooks.length > 0) requireConsent(folder, options.shared);

  const { commonFolder } = repo.location;
  const agents = [...new Set(options.agent)];
  let agentAdvice: string[] = [];
  let hasFilesToCommit = false;
  const changes = await Transaction.run(repo, async (files) => {
    copyTool(files, source, join(commonFolder, COPY));
    if (hooks.length > 0 && folder.home === 'outside') copyTool(files, source, firstChoiceOf(folder).path);
    hasFilesToCommit = files.changedBy(() => {
      if (hooks.length > 0) addHooks(files, folder, hooks);
      if (workflow) addWorkflow(files, folder.worktree, workflow);
    });
    if (folder.generated) prepareNewWorktrees(files, folder, commonFolder);
    for (const each of folders) if (each.home === 'tree') guardWorktree(files, each);
    if (agents.length > 0 && addAgents(files, folder.worktree, source, agents)) agentAdvice = adviceFor(agents);
    await addMergeDriver(files, repo);
    if (manager || folder.home === 'tree') await addFallback(files, repo);
  });

  const advice = manager ? managerAdvice(manager) : [];
  return [
    ...changes,
    ...(workflow ? placeholderAdvice(folder.worktree) : []),
    ...(advice.length > 0 ? advice : conclusion(folders, changes.length > 0, hasFilesToCommit)),
    ...agentAdvice,
  ];
}

function adviceFor(agents: readonly Agent[]): string[] {
  const commit = "Commit the agents' files, so that every clone and worktree has them.";
  return [commit, ...agents.flatMap((agent) => CLIENTS[agent].advice ?? [])];
}

/** Says whether the worktrees are guarded now, going by what is on the disk. */
function conclusion(
  [folder, ...others]: [HooksFolder, ...HooksFolder[]],
  hasChanged: boolean,
  hasFilesToCommit: boolean,
): string[] {
  const obstacle = findObstacle(folder);
  if (obstacle) return [`The hooks do not run yet. ${obstacle}`];
  const lines = [hasChanged ? 'The hooks are installed.' : 'The hooks are already installed. Nothing was changed.'];
  if (hasFilesToCommit && folder.home === 'tree') lines.push('Commit the files, the new ones too, to share them.');
  if (folder.home === 'git' && statOf(join(folder.worktree, '.husky'))) {
    lines.push('husky is not active yet. Once it is, run install again.');
  }
  const unguarded = others.filter((other) => findObstacle(other));
  return [...lines, ...unguarded.map(({ worktree }) => `${worktree} is not guarded yet. Run install --check there.`)];
}

/** Undoes `install`, and returns what to tell the user. */
export async function uninstall(repo: Repository, options: InstallOptions): Promise<string[]> {
  const folders = await findHooksFolders(repo);
  const [folder] = folders;
  const own = filesWithBlock(folder.path).length > 0 ? [folder.path] : [];
  if (own.length > 0) requireConsent(folder, options.shared);
  const { manager } = folder;
  // Lines in the manager's configuration may run the copy.
  const isCopyInUse = manager?.text.includes(COPY);

  const { commonFolder } = repo.location;
  const usesLfs =
    listFolder(join(commonFolder, 'lfs/objects')).length > 0 || !!(await readSetting(repo, 'lfs.storage'));
  // The committed hooks of other worktrees belong to their branches, and stay.
  const inTrees = folders.filter(({ home }) => home === 'tree');
  const paths = [...own, defaultHooksPath(repo), ...inTrees.flatMap(({ generated }) => generated ?? [])];
  const lines = await Transaction.run(repo, async (files) => {
    files.remove(join(commonFolder, WORKTREE_HOOKS));
    removeHooks(files, [...new Set(paths)], usesLfs);
    for (const each of inTrees) releaseWorktree(files, each);
    if (folder.home === 'outside' && options.shared) removeTool(files, firstChoiceOf(folder).path);
    if (!isCopyInUse) removeTool(files, join(commonFolder, COPY));
    removeAgents(files, folder.worktree);
    await removeMergeDriver(files, repo);
    await removeFallback(files, repo);
  });

  if (isPackageFolder(folder)) lines.push('core.hooksPath still names our hooks. Unset it with git config.');
  if (manager && HOOKS.some((hook) => isConfigured(manager, hook) || callsCheck(manager.text, hook))) {
    lines.push(`Take our entries out of ${manager.file}, run ${manager.activate}, and then run uninstall again.`);
  }
  return lines.length > 0 ? lines : ['The hooks are not installed. Nothing was changed.'];
}
