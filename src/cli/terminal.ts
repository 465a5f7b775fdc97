import { relative, resolve, sep } from 'node:path';
import { styleText } from 'node:util';
import { printable, printableJson } from '../report/printable.js';
import { findingLine, type TextStyle } from '../report/text.js';
import type { Finding } from '../rules/registry.js';

/** The lines must already be printable. */
export function print(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  print([printableJson(value)]);
}

/** Prints a line on stderr, in the tool's name. */
export function tell(message: string): void {
  print([printable(`continuation-guard: ${message}`)], process.stderr);
}

/** Shows paths from the current folder, and uses colour if a person is looking. */
export function styleFor(top: string, stream: NodeJS.WriteStream = process.stdout): TextStyle {
  const isTop = relative('.', top) === '';
  const hasColour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return {
    locate: (path) => (isTop ? path : relative('.', resolve(top, path)).replaceAll(sep, '/')),
    paint: (severity) =>
      hasColour ? styleText(severity === 'error' ? 'red' : 'yellow', severity, { stream }) : severity,
  };
}

/** Prints a flat result, as JSON or with a line for each field. */
export function printFields(fields: object, json: boolean | undefined): void {
  if (json) printJson(fields);
  else print(Object.entries(fields).map(([name, value]) => printable(`${name}: ${value}`)));
}

/** Prints a hook's findings on stderr. */
export function printFindings(findings: readonly Finding[], top: string): void {
  const style = styleFor(top, process.stderr);
  print(
    findings.map((found) => findingLine(found, style)),
    process.stderr,
  );
}
