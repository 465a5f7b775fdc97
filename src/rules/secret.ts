import type { Problem } from '../base/finding.js';
import { shortId } from '../base/phrases.js';
import { fieldName, type Source } from '../json/source.js';
import { publicPath } from '../sidecar/public-path.js';
import type { Rule } from './rule.js';

export const secret: Rule<'secret'> = {
  code: 'secret',
  title: 'Credential in a sidecar',
  defaultSeverity: 'error',
  checksCopies: true,

  async checkText({ source, commit }) {
    const problems = await findCredentials(source);
    return problems.map((problem) => ({ ...problem, message: withRemedy(problem.message, commit) }));
  },
};

function withRemedy(cause: string, commit: string | undefined): string {
  if (!commit) return `${cause} Remove it, and revoke it if it was ever pushed.`;
  const id = shortId(commit);
  return `In commit ${id}: ${cause} A later commit does not hide it. Revoke it, and take it out of the branch: run git rebase -i ${id}~ and edit that commit.`;
}

/** A key runs on into its value, and a value into the next, as when a private key is pasted line by line. */
function passage({ value, isKey }: { value: string; isKey: boolean }): string {
  return isKey ? `${value}:\n` : `${value}\n`;
}

async function findCredentials(source: Source): Promise<Problem[]> {
  const { credentialsIn } = await import('./secretlint.js');
  if (!source.isJson) {
    // A broken file is published all the same. Its zero bytes are those of UTF-16.
    const found = await credentialsIn(source.text.replaceAll('\0', '').replace(/\\[nrt"]/g, '  '));
    return found.map(({ offset, kind }) => source.atOffset(offset, `The file holds a credential (${kind}).`));
  }
  const found = await credentialsIn(source.outline.strings.map(passage).join(''));
  let end = 0;
  return source.outline.strings.flatMap((string) => {
    const start = end;
    end += passage(string).length;
    const first = found.find(({ offset }) => offset >= start && offset < end);
    if (!first) return [];
    const path = publicPath(string.node);
    return source.atOffset(string.offset, `${fieldName(path)} holds a credential (${first.kind}).`, path);
  });
}
