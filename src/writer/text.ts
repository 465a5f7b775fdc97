import { grouped } from '../base/phrases.js';
import { Refusal } from '../base/refusal.js';
import { LONGEST_TEXT } from '../sidecar/runs.js';

/** Refuses text that a record cannot hold. `what` starts a sentence, as in "The note". */
export function requireText(what: string, text: string): void {
  if (typeof text !== 'string' || text.trim() === '') throw new Refusal(`${what} is empty. Give it some text.`);
  if (text.length <= LONGEST_TEXT) return;
  throw new Refusal(
    `${what} has ${grouped(text.length)} characters, and the limit is ${grouped(LONGEST_TEXT)}. Shorten it.`,
  );
}
