import { GuardError } from './guard-error.js';

/** The request was understood, and is not allowed. Nothing was changed, and the CLI exits with 1. */
export class Refusal extends GuardError {}

/** Spells out a `task` command for a message that names it as the remedy. */
export function taskCommand(...words: readonly (string | number)[]): string {
  return `continuation-guard task ${words.join(' ')}`;
}
