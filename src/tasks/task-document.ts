import { unreadable } from '../files/content.js';
import { decodeText } from '../json/parse.js';
import { type Documents, TASK_DOCUMENT_LIMIT } from './documents.js';

// This file reads the two things that we need from task.md, the title and the validation block, as wep reads them.

/** What the fence under `## Validation` declares. */
export type ValidationBlock =
  /** The commands that must pass, in order and without repeats. There are none if there is no block. */
  | { kind: 'commands'; required: string[] }
  | { kind: 'not-applicable'; reason: string }
  /** The problem is one or two sentences that name task.md, and hold none of its text. */
  | { kind: 'unreadable'; problem: string };

export const TASK_DOCUMENT = 'task.md';
export const FENCE = '```';
export const NO_COMMANDS = 'task.md has no command in a fence under "## Validation"';

const NOT_APPLICABLE = 'no-runtime-validation:';
const OPTIONAL_MARK = /\s#\s*optional$/i;

/** One trimmed line, with its number from 1. */
interface Line {
  text: string;
  number: number;
}

export function validationBlockOf(documents: Documents): ValidationBlock {
  const content = documents.get(TASK_DOCUMENT) ?? 'absent';
  if (content === 'blocked') return unusable('A pattern in .wep/policy.json blocks it. Narrow the pattern.');
  if (typeof content === 'string') return unusable(unreadable(content, TASK_DOCUMENT_LIMIT));
  return parseValidationBlock(content);
}

export function parseValidationBlock(bytes: Buffer): ValidationBlock {
  const { text, problem } = decodeText(bytes);
  if (text.includes('\0')) return unusable(problem?.message ?? 'The file holds a zero byte. Save it as UTF-8 text.');

  const section = sectionOf(text, 'Validation');
  const opening = section.find((line) => line.text.startsWith(FENCE));
  if (!opening) {
    const tildes = section.find((line) => line.text.startsWith('~~~'));
    return tildes ? unusable(`Write the fence on line ${tildes.number} with three backticks.`) : declaredBy([]);
  }
  const rest = section.slice(section.indexOf(opening) + 1);
  const closing = rest.find((line) => line.text.includes(FENCE));
  if (!closing || !/^`+$/.test(closing.text)) {
    const remedy = 'Put three backticks on a line of their own, before the next line that starts with "## ".';
    return unusable(`The fence on line ${opening.number} is not closed. ${remedy}`);
  }

  const lines = rest.slice(0, rest.indexOf(closing)).filter((line) => line.text !== '' && !line.text.startsWith('#'));
  // Another encoding does no harm in the prose, but it would change a command.
  const garbled = problem && lines.find((line) => line.text.includes('\uFFFD'));
  if (garbled) return unusable(`Line ${garbled.number} is not UTF-8. Save the file as UTF-8.`);
  return declaredBy(lines.map((line) => line.text));
}

/** Returns the first line of text under `## Goal`. */
export function titleOf(documents: Documents): string | undefined {
  const content = documents.get(TASK_DOCUMENT);
  if (typeof content !== 'object') return undefined;
  return sectionOf(decodeText(content).text, 'Goal').find((line) => line.text !== '')?.text;
}

function declaredBy(lines: readonly string[]): ValidationBlock {
  const [only = ''] = lines.length === 1 ? lines : [];
  const reason = only.startsWith(NOT_APPLICABLE) && only.slice(NOT_APPLICABLE.length).trim();
  if (reason) return { kind: 'not-applicable', reason };

  // The first mention of a command decides whether it is required.
  const isRequired = new Map<string, boolean>();
  for (const line of lines) {
    const command = line.replace(OPTIONAL_MARK, '').trimEnd();
    if (!isRequired.has(command)) isRequired.set(command, command === line);
  }
  return { kind: 'commands', required: [...isRequired.keys()].filter((command) => isRequired.get(command)) };
}

/** Lists the lines between a second-level heading and the next. */
function sectionOf(markdown: string, heading: string): Line[] {
  let section: Line[] | undefined;
  for (const [index, text] of markdown.split(/\r\n?|\n/).entries()) {
    const isHeading = /^##\s/.test(text);
    if (section && isHeading) break;
    if (section) section.push({ text: text.trim(), number: index + 1 });
    else if (isHeading && text.slice(2).trim() === heading) section = [];
  }
  return section ?? [];
}

function unusable(cause: string): ValidationBlock {
  return { kind: 'unreadable', problem: `The validation commands in ${TASK_DOCUMENT} cannot be read. ${cause}` };
}
