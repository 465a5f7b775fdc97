// The files that `install --agent` adds to the project: each client's hooks, and the skill.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GuardError } from '../../base/guard-error.js';
import { statOf } from '../../files/disk.js';
import { pathBelow, realPath } from '../../files/folders.js';
import { AGENTS, type Agent, CLIENTS } from '../../hooks/clients.js';
import { readFile, type Transaction, textOf } from '../transaction.js';
import { SIGNATURE } from './entry.js';
import { withHooks, withoutHooks } from './settings.js';
import { isUnedited, PACKAGED_SKILL, SKILL_FOLDER, sealed } from './skill.js';

/** Sets up the clients in the worktree `top`, from the package in `source`. It returns whether a file was changed. */
export function addAgents(files: Transaction, top: string, source: string, agents: readonly Agent[]): boolean {
  const skill = sealed(withLf(readFileSync(join(source, PACKAGED_SKILL, 'SKILL.md'), 'latin1')));
  const changes = [
    ...agents.map((agent) => addSettings(files, settingsPath(top, agent), agent)),
    ...skillsOf(agents).map((name) => addSkill(files, placeFor(top, name), skill)),
  ];
  return changes.includes(true);
}

export function removeAgents(files: Transaction, top: string): void {
  for (const agent of AGENTS) {
    const path = resolveInside(top, CLIENTS[agent].settings);
    if (!path || !textOf(path).includes(SIGNATURE)) continue;
    const rest = withoutHooks(agent, readFileSync(path));
    const hasChanged = rest ? files.write(path, rest.toString('latin1')) : removeWithFolders(files, top, path);
    if (hasChanged) files.note(rest ? `Removed the hooks for ${CLIENTS[agent].title} from` : 'Removed', path);
  }
  // One folder may be a symlink to the other, so both are resolved before either goes.
  for (const path of new Set(skillsOf(AGENTS).map((name) => resolveInside(top, name)))) {
    if (!path || !textOf(path)) continue;
    if (!isUnedited(withLf(textOf(path)))) files.note('Kept the skill, which has been edited:', path);
    else if (removeWithFolders(files, top, path)) files.note('Removed', path);
  }
}

/** Each client needs its own commands, so two cannot share a file. */
function settingsPath(top: string, agent: Agent): string {
  const { settings } = CLIENTS[agent];
  const path = placeFor(top, settings);
  const other = AGENTS.find((name) => name !== agent && resolveInside(top, CLIENTS[name].settings) === path);
  if (!other) return path;
  throw new GuardError(`A symlink makes ${settings} and ${CLIENTS[other].settings} one file. Replace it with a copy.`);
}

function addSettings(files: Transaction, path: string, agent: Agent): boolean {
  files.removeDrafts(dirname(path));
  const bytes = readFile(path) && readFileSync(path);
  const hasChanged = files.write(path, withHooks(agent, bytes).toString('latin1'));
  if (hasChanged) files.note(`Set up the hooks for ${CLIENTS[agent].title} in`, path);
  return hasChanged;
}

function addSkill(files: Transaction, path: string, skill: string): boolean {
  files.removeDrafts(dirname(path));
  const present = withLf(textOf(path));
  if (present === skill) return false;
  const mayWrite = !present || isUnedited(present);
  files.note(mayWrite ? 'Wrote the skill to' : 'Kept the skill, which has been edited:', path);
  return mayWrite && files.write(path, skill);
}

function skillsOf(agents: readonly Agent[]): string[] {
  return [...new Set(agents.map((agent) => `${CLIENTS[agent].skills}/${SKILL_FOLDER}/SKILL.md`))];
}

/** Git may have checked the skill out with CRLF. */
function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Projects often link one client's folder to another's. A link that leads out of the worktree is never followed. */
function resolveInside(top: string, name: string): string | undefined {
  for (let part = name; part !== '.'; part = dirname(part)) {
    if (statOf(join(top, part)) && !existsSync(join(top, part))) return undefined;
  }
  const path = realPath(join(top, name));
  const way = pathBelow(realPath(top), path);
  return way && way.split('/')[0] !== '.git' ? join(top, way) : undefined;
}

function placeFor(top: string, name: string): string {
  const path = resolveInside(top, name);
  if (path) return path;
  throw new GuardError(`A symlink takes ${name} out of the working tree, or leads nowhere. Replace the symlink.`);
}

/** Removes a file, and each folder around it that is then empty. */
function removeWithFolders(files: Transaction, top: string, path: string): boolean {
  const wasThere = files.remove(path);
  for (let folder = dirname(path); pathBelow(top, folder); folder = dirname(folder)) files.removeIfEmpty(folder);
  return wasThere;
}
