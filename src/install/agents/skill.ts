import { digestOf } from '../../files/hash.js';

export const SKILL_FOLDER = 'continuation-guard';

/** The skill's place in this package. */
export const PACKAGED_SKILL = `skills/${SKILL_FOLDER}`;

const SEAL = /\n<!-- continuation-guard [^\n]* ([0-9a-f]{12}) -->\n$/;

/** Adds a last line by which any later version can tell that nobody has edited the skill. */
export function sealed(skill: string): string {
  const notice = 'install updates this file, and uninstall removes it, unless it has been edited.';
  return `${skill}\n<!-- continuation-guard ${notice} ${checksum(skill)} -->\n`;
}

export function isUnedited(text: string): boolean {
  const seal = SEAL.exec(text);
  return !!seal && seal[1] === checksum(text.slice(0, seal.index));
}

function checksum(text: string): string {
  return digestOf(text).slice(-12);
}
