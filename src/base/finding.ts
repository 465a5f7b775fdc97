/** The faults for which wep's own reader refuses a sidecar, each with a title for annotations and SARIF. */
export const STRUCTURAL_TITLES = {
  'too-large': 'Sidecar too large',
  encoding: 'Sidecar is not UTF-8',
  syntax: 'Sidecar is not JSON',
  schema: 'Sidecar breaks a field rule',
  identity: 'Sidecar names another task',
  'unsupported-version': 'Unsupported schema version',
  misplaced: 'Sidecar in the wrong place',
  'not-regular-file': 'Not a regular file',
  'duplicate-task': 'Task ID used twice',
  'blocked-path': 'Sidecar may not be read',
  'unusable-policy': 'Unusable wep policy',
} as const;

export type StructuralCode = keyof typeof STRUCTURAL_TITLES;

export type Severity = 'error' | 'warning';

export interface Position {
  /** Counts from 1. */
  line: number;
  /** Counts UTF-16 code units from 1. */
  column: number;
}

/** What is wrong, and where in a file. It never holds record text. */
export interface Problem extends Position {
  /** A JSON pointer. It is empty for the file as a whole. */
  pointer: string;
  message: string;
}

/** A problem in a named file. The registry of rules defines `Finding`, which has any of the codes. */
export interface FindingWith<Code extends string> extends Problem {
  code: Code;
  severity: Severity;
  /** Relative to the repository root. */
  path: string;
}

export type StructuralFinding = FindingWith<StructuralCode>;

export function wholeFile(message: string): Problem {
  return { line: 1, column: 1, pointer: '', message };
}

export function finding<const Code extends string>(
  code: Code,
  path: string,
  { line, column, pointer, message }: Problem,
  severity: Severity = 'error',
): FindingWith<Code> {
  return { code, severity, path, line, column, pointer, message };
}

export function isError({ severity }: { severity: Severity }): boolean {
  return severity === 'error';
}

/** Returns `path:line:column`, which editors and terminals turn into a link. */
export function position(path: string, { line, column }: Position): string {
  return `${path}:${line}:${column}`;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

export function byPosition(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}

const LISTED_PER_FILE = 20;
/** A file of 64 KiB can hold 200,000 faults, and explaining them all would take seconds. */
export const COUNTED_PER_FILE = 999;

/** Keeps one file's most urgent findings, in position order. The last message counts those that are left out. */
export function mostUrgent<Found extends FindingWith<string>>(findings: readonly Found[]): Found[] {
  const urgency = (found: Found): number => Number(isError(found)) * 2 + Number(found.code === 'secret');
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
