// Puts our two hooks into the text of a client's settings, and takes them out again. Undefined stands for no file.

import { wholeFile } from '../../base/finding.js';
import { AGENT_HOOKS, type Agent, type AgentHook, CLIENTS } from '../../hooks/clients.js';
import { refusalAt } from '../../json/load.js';
import { decodeText, parseJson } from '../../json/parse.js';
import { Source } from '../../json/source.js';
import { COMMAND_KEYS, emptySettings, entryFor, hookCommand, SIGNATURE } from './entry.js';
import { append, type Node, remove, replaceValue, rootOf, valueAt, withoutComments } from './json-edit.js';

/**
 * Taking a hook out also removes each list, object or file that is then empty. If the user had one that was empty
 * before, the command ends in this shell comment, since not every client allows a comment or an unknown key in JSON.
 */
const KEEP = ' # uninstall keeps the empty parent';
const KEPT = new RegExp(`${KEEP} (\\d)$`);

export function withHooks(agent: Agent, bytes: Buffer | undefined): Buffer {
  const { mark, text } = bytes ? decode(agent, bytes) : { mark: '', text: emptySettings(agent) };
  const edited = AGENT_HOOKS.reduce((sofar, hook) => addHook(sofar, agent, hook, !bytes), text);
  return Buffer.from(mark + edited);
}

export function withoutHooks(agent: Agent, bytes: Buffer): Buffer | undefined {
  const { mark, text } = decode(agent, bytes);
  let rest: string | undefined = text;
  // The hook that went in first knows what was there before.
  for (const hook of AGENT_HOOKS.toReversed()) {
    while (rest !== undefined && ourCommands(rest, agent, hook).length > 0) rest = removeHook(rest, agent, hook);
  }
  return rest === undefined ? undefined : Buffer.from(mark + rest);
}

/** Splits off a byte order mark, and throws unless the rest is JSON, apart from comments. */
function decode(agent: Agent, bytes: Buffer): { mark: string; text: string } {
  const { settings } = CLIENTS[agent];
  const { text, problem } = decodeText(bytes);
  let fault = problem;
  try {
    fault ??= parseJson(Buffer.from(withoutComments(text))).fault?.problem;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    fault = wholeFile('Its brackets are nested too deeply. Repair the file.');
  }
  if (fault) throw refusalAt(settings, fault);
  return { mark: bytes.toString().startsWith('\uFEFF') ? '\uFEFF' : '', text };
}

function addHook(text: string, agent: Agent, hook: AgentHook, isNewFile: boolean): string {
  const command = hookCommand(agent, hook);
  const ours = ourCommands(text, agent, hook);
  // Only the command is brought up to date, so that a timeout or a matcher that the user has set stays.
  const update = (sofar: string, node: Node): string =>
    replaceValue(sofar, node, command + (KEPT.exec(node.value)?.[0] ?? ''));
  if (ours.length > 0) return ours.filter(({ value }) => value.replace(KEPT, '') !== command).reduceRight(update, text);
  // The user may have written an entry that starts the tool in another way.
  if (commandsOf(text, agent, hook).some(({ value }) => value.includes(`hook ${hook} --agent`))) return text;

  const keys = ['hooks', CLIENTS[agent].events[hook]];
  const { container, depth } = deepestContainer(text, agent, keys);
  const wasEmpty = depth === 0 ? !isNewFile && isEmptyFile(text, agent) : container.children?.length === 0;
  const entry = entryFor(agent, wasEmpty ? `${command}${KEEP} ${depth}` : command);
  const [key, event] = keys.slice(depth);
  if (key === undefined) return append(text, container, entry);
  return append(text, container, event === undefined ? [entry] : { [event]: [entry] }, key);
}

/** Follows the keys as far as they exist. Each leads to an object, except the last, which leads to a list. */
function deepestContainer(text: string, agent: Agent, keys: readonly string[]): { container: Node; depth: number } {
  let container = rootOf(text);
  for (let depth = 0; ; depth++) {
    const isList = depth === keys.length;
    if (container.type !== (isList ? 'array' : 'object')) {
      const name = keys.slice(0, depth).join('.') || 'The top level';
      const message = `${name} must be ${isList ? 'a list' : 'an object'}. Correct it, and run install again.`;
      throw refusalAt(CLIENTS[agent].settings, new Source(text, false).atOffset(container.offset, message));
    }
    const next = isList ? undefined : valueAt(container, keys[depth] as string);
    if (!next) return { container, depth };
    container = next;
  }
}

function removeHook(text: string, agent: Agent, hook: AgentHook): string | undefined {
  const [command] = ourCommands(text, agent, hook) as [Node];
  const keptDepth = Number(KEPT.exec(command.value)?.[1] ?? -1);
  const hooks = valueAt(rootOf(text), 'hooks') as Node;
  const list = valueAt(hooks, CLIENTS[agent].events[hook]) as Node;
  const handler = command.parent?.parent as Node;
  const entry = list.children?.findLast(({ offset }) => offset <= handler.offset) as Node;

  // The user may have put another handler into our group.
  if (entry.offset !== handler.offset && handler.parent?.children?.length !== 1) return remove(text, handler);
  const holdsOnlyOurs = (node: Node, depth: number): boolean => {
    const source = text.slice(node.offset, node.offset + node.length);
    return depth !== keptDepth && node.children?.length === 1 && source === withoutComments(source);
  };
  if (!holdsOnlyOurs(list, 2)) return remove(text, entry);
  if (!holdsOnlyOurs(hooks, 1)) return remove(text, list);
  const rest = remove(text, hooks);
  return keptDepth !== 0 && isEmptyFile(rest, agent) ? undefined : rest;
}

function isEmptyFile(text: string, agent: Agent): boolean {
  return text.replace(/\s/g, '') === emptySettings(agent).replace(/\s/g, '');
}

/** Lists the commands that an event runs, in the file's order. */
function commandsOf(text: string, agent: Agent, hook: AgentHook): Node[] {
  const itemsOf = (node: Node | undefined): Node[] => (node?.type === 'array' && node.children) || [];
  return itemsOf(valueAt(valueAt(rootOf(text), 'hooks'), CLIENTS[agent].events[hook]))
    .flatMap((entry) => [entry, ...itemsOf(valueAt(entry, 'hooks'))])
    .flatMap((handler) => COMMAND_KEYS.flatMap((key) => valueAt(handler, key) ?? []))
    .filter(({ type }) => type === 'string')
    .sort((a, b) => a.offset - b.offset);
}

function ourCommands(text: string, agent: Agent, hook: AgentHook): Node[] {
  return commandsOf(text, agent, hook).filter(({ value }) => value.includes(SIGNATURE));
}
