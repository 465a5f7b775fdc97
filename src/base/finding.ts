export type StructuralCode =
  | 'too-large'
  | 'encoding'
  | 'syntax'
  | 'schema'
  | 'identity'
  | 'unsupported-version'
  | 'misplaced'
  | 'not-regular-file'
  | 'duplicate-task'
  | 'blocked-path'
  | 'unusable-policy';

export type RuleCode = 'secret' | 'duplicate-key' | 'capsule-drift' | 'budget-reset' | 'run-rewritten' | 'local-state';

export type Severity = 'error' | 'warning';

/** What is wrong, and where in a file. It never holds record text. */
export interface Problem {
  /** Counts from 1. */
  line: number;
  /** Counts UTF-16 code units from 1. */
  column: number;
  /** A JSON pointer; empty for the file as a whole. */
  pointer: string;
  message: string;
}

export interface Finding extends Problem {
  code: StructuralCode | RuleCode;
  severity: Severity;
  /** Relative to the repository root. */
  path: string;
}

export function wholeFile(message: string): Problem {
  return { line: 1, column: 1, pointer: '', message };
}

export function finding(code: Finding['code'], path: string, problem: Problem, severity: Severity = 'error'): Finding {
  const { line, column, pointer, message } = problem;
  return { code, severity, path, line, column, pointer, message };
}

export function isError(found: Finding): boolean {
  return found.severity === 'error';
}

/** The form that editors link. */
export function position(path: string, { line, column }: Problem): string {
  return `${path}:${line}:${column}`;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

export function byPosition(a: Problem, b: Problem): number {
  return a.line - b.line || a.column - b.column;
}

const LISTED_PER_FILE = 20;
/** 64 KiB can hold 200,000 faults, and explaining them all would take seconds. */
export const COUNTED_PER_FILE = 999;

/** One file's findings in position order. Past the limit the least urgent are only counted, in the last message. */
export function listed(findings: readonly Finding[]): Finding[] {
  const urgency = (found: Finding): number => Number(isError(found)) * 2 + Number(found.code === 'secret');
  const kept = findings
    .toSorted((a, b) => urgency(b) - urgency(a) || byPosition(a, b))
    .slice(0, LISTED_PER_FILE)
    .sort(byPosition);
  const last = kept.at(-1);
  const rest = findings.length - kept.length;
  if (!last || rest === 0) return kept;
  const count = rest > COUNTED_PER_FILE ? `over ${COUNTED_PER_FILE}` : rest;
  return kept.with(-1, { ...last, message: `${last.message} (${count} more in this file not listed.)` });
}
