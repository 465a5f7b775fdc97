import { GuardError } from '../base/guard-error.js';
import { quoted } from '../base/phrases.js';
import { statOf } from '../files/disk.js';
import { isContextRecord, isJsonObject, isRunRecord } from '../generated/checkpoint.js';
import type { Validator } from '../json/explain.js';
import { knowledgePaths } from './knowledge.js';
import { KNOWLEDGE_FILE, PROJECT_FILE, type Project, STATE_FOLDER, statePath } from './project.js';

export interface Links {
  /** The acceptance and remaining files. */
  taskFiles: readonly string[];
  contextId: string | null;
  runId: string | null;
}

/** Returns the anchors: the digest of each file that a checkpoint depends on, in EmbrAIon's order. */
export function collectAnchors(project: Project, { taskFiles, contextId, runId }: Links): Record<string, string> {
  const anchors = new Map<string, string>();
  const anchor = (path: string): string => {
    const digest = anchors.get(path) ?? project.hash(path);
    if (!digest) throw new GuardError(`${path} is missing, or is not a regular file. The checkpoint needs it.`);
    anchors.set(path, digest);
    return digest;
  };
  const anchorSource = (path: string): string => {
    if (!path.startsWith(STATE_FOLDER)) return anchor(path);
    throw new GuardError(`The path ${quoted(path)} is refused: ${STATE_FOLDER} holds local records, not sources.`);
  };
  const anchorRecord = <T extends object>(path: string, key: string, id: string, validate: Validator<T>): T => {
    anchor(path);
    const record = project.load(path, validate);
    if ((record as Record<string, unknown>)[key] === id) return record;
    throw new GuardError(`${path}: ${key} must be ${quoted(id)}, as in the file's name.`);
  };

  for (const path of [PROJECT_FILE, KNOWLEDGE_FILE]) {
    if (!statOf(project.resolve(path))) {
      throw new GuardError(
        `${path} is missing. Run the command in an EmbrAIon project, or create the file. It may be empty.`,
      );
    }
    anchor(path);
  }
  for (const path of [...knowledgePaths(project), ...taskFiles]) anchorSource(path);
  const context = contextId
    ? anchorRecord(statePath('context', contextId), 'context-id', contextId, isContextRecord)
    : {};
  const run = runId ? anchorRecord(statePath('runs', runId), 'run-id', runId, isRunRecord) : {};
  for (const { 'evidence-id': id } of run.validation ?? []) {
    anchorRecord(statePath('validation', id), 'evidence-id', id, isJsonObject);
  }
  for (const { path, sha256 } of context.selected ?? []) {
    if (anchorSource(path) !== `sha256:${sha256}`) {
      throw new GuardError(`${path} has changed since the context ${contextId} selected it. Build the context again.`);
    }
  }
  return Object.fromEntries(anchors);
}
