import { type Document, isScalar, parseDocument } from 'yaml';
import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { unreadable } from '../files/content.js';
import { readBounded } from '../files/disk.js';
import { DOCUMENT_LIMIT, refusalAt } from '../json/load.js';
import { decodeText } from '../json/parse.js';
import { Source } from '../json/source.js';
import { KNOWLEDGE_FILE, PROJECT_FILE, type Project } from './project.js';

/** `framework.version` as it was typed, so that `1.10` does not become `1.1`. */
export function frameworkPin(project: Project): string | null {
  const version = readMapping(project, PROJECT_FILE).document.getIn(['framework', 'version'], true);
  return isScalar(version) && version.value !== null ? (version.source ?? String(version.value)) : null;
}

/** The files that `knowledge.yaml` names, in its order, with those of `slots` last. */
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

function readMapping(project: Project, path: string): { document: Document; mapping: Map<unknown, unknown> } {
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
  if (error) {
    // The parser's own message can quote the file.
    const cause = error.code.toLowerCase().replaceAll('_', ' ');
    throw refusalAt(path, new Source(text, false).atOffset(error.pos[0], `This is not YAML (${cause}).`));
  }
  const mapping = resolved(document, path) ?? new Map();
  if (mapping instanceof Map) return { document, mapping };
  throw new GuardError(`${path} must be a YAML mapping, with a key and a colon before each value.`);
}

function resolved(document: Document, path: string): unknown {
  try {
    return document.toJS({ mapAsMap: true });
  } catch {
    throw new GuardError(`${path} has an alias or a merge key that cannot be resolved. Write its value out.`);
  }
}
