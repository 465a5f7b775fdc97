import { FENCE } from '../tasks/task-document.js';

const LONGEST_SLUG = 64;

export function slugFor(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ['task'];
  return words.join('-').slice(0, LONGEST_SLUG).replace(/-$/, '');
}

/** Returns the five documents of a new task, by name. The title and each command must be one line. */
export function newDocuments(title: string, commands: readonly string[]): Record<string, string> {
  // A backslash keeps a title from opening a section, a fence or a comment.
  const goal = title.replace(/^(?=#+\s|```|~~~|<!--)/, '\\');
  const documents = {
    'task.md': [
      '# Task',
      '## Goal',
      goal,
      '## Validation',
      'Each line in the fence is a command that must pass before the task is finished.',
      [FENCE, ...commands, FENCE].join('\n'),
    ],
    'context.md': ['# Context', 'List the files, facts and constraints that someone new to this task needs.'],
    'plan.md': ['# Plan', 'List the steps, in order.'],
    'acceptance-criteria.md': ['# Acceptance criteria', `- AC-1: ${title}`],
    'review-checklist.md': [
      '# Review checklist',
      ['- [ ] Each acceptance criterion is met.', '- [ ] The validation commands test the change.'].join('\n'),
    ],
  };
  return Object.fromEntries(Object.entries(documents).map(([name, parts]) => [name, `${parts.join('\n\n')}\n`]));
}
