import { type Document, isScalar, parseDocument } from 'yaml';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { unreadable } from '../files/content.js';
import { readBounded } from '../files/disk.js';
import { DOCUMENT_LIMIT, refusalAt } from '../json/load.js';
import { decodeText } from '../json/parse.js';
import { Source } from '../json/source.js';
import { KNOWLEDGE_FILE, PROJECT_FILE, type Project } from './project.js';

/** These characters look like a space, or like nothing, but YAML takes them for letters. */
const INVISIBLE = /(?! )[\p{Zs}\u200B\u2060\uFEFF]/u;

/** Returns `framework.version` as it was typed, so that `1.10` does not become `1.1`. */
export function frameworkPin(project: Project): string | null {
  const { document, text } = readMapping(project, PROJECT_FILE);
  const version = document.getIn(['framework', 'version'], true);
  const pin = isScalar(version) && version.value !== null ? (version.source ?? String(version.value)) : null;
  if (pin === null || INVISIBLE.test(pin)) {
    refuseInvisible(PROJECT_FILE, text, /^[^\w#\n]*(?:framework|version)[^\w:\n]*:[^#\n]*/gm);
  }
  return pin;
}

/** Lists the files that `knowledge.yaml` names, in its order. Those under `slots` come last. */
export function knowledgePaths(project: Project): string[] {
  const { mapping } = readMapping(project, KNOWLEDGE_FILE);
  const slots = mapping.get('slots') ?? new Map();
  if (!(slots instanceof Map)) throw new GuardError(`${KNOWLEDGE_FILE}: "slots" must be a mapping.`);
  return [...[...mapping].filter(([key]) => key !== 'slots'), ...[...slots].filter(([, value]) => value !== null)].map(
    ([key, value]) => {
      const path: unknown = value instanceof Map ? value.get('path') : value;
      if (typeof path === 'string') return path;
      throw new GuardError(`${KNOWLEDGE_FILE}: ${quoted(key)} must be a path, or a mapping with a "path".`);
    },
  );
}

interface YamlFile {
  text: string;
  document: Document;
  mapping: Map<unknown, unknown>;
}

function readMapping(project: Project, path: string): YamlFile {
  const content = readBounded(project.resolve(path), DOCUMENT_LIMIT);
  if (typeof content === 'string') throw new GuardError(`${path}: ${unreadable(content, DOCUMENT_LIMIT)}`);
  const { text, problem } = decodeText(content);
  if (problem) throw refusalAt(path, problem);

  // EmbrAIon's parser follows YAML 1.1, lets a key repeat, and ends a line at a lone CR.
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    version: '1.1',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  const mapping = error ? undefined : (resolveAliases(document, path) ?? new Map());
  if (mapping instanceof Map) return { text, document, mapping };

  // This matches each line's indentation and key, and the space after the colon.
  refuseInvisible(path, text, /^[^\w#\n]*[\w-]+:[^\w#\n]*/gm);
  if (error) {
    // The parser's own message is not shown, because it can quote the file.
    const cause = error.code.toLowerCase().replaceAll('_', ' ');
    throw refusalAt(
      path,
      new Source(text, false).atOffset(error.pos[0], `The file is not valid YAML here (${cause}).`),
    );
  }
  throw new GuardError(`${path} must be a YAML mapping, with a key and a colon before each value.`);
}

/** Throws if there is an invisible character in a part of the text that the pattern matches. */
function refuseInvisible(path: string, text: string, parts: RegExp): void {
  for (const { 0: part, index } of text.matchAll(parts)) {
    const column = part.search(INVISIBLE);
    if (column < 0) continue;
    const message = 'There is an invisible character here, such as a no-break space. Replace it with a plain space.';
    throw refusalAt(path, new Source(text, false).atOffset(index + column, message));
  }
}

function resolveAliases(document: Document, path: string): unknown {
  try {
    return document.toJS({ mapAsMap: true });
  } catch {
    throw new GuardError(`${path} has an alias or a merge key that cannot be resolved. Write its value out.`);
  }
}
