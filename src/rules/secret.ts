import { shortId } from '../base/phrases.js';
import type { Rule } from './rule.js';

export const secret: Rule<'secret'> = {
  code: 'secret',
  title: 'Credential in a sidecar',
  defaultSeverity: 'error',
  checksCopies: true,

  async checkText({ source, documents, commit }) {
    // The patterns take time to load, and a check with no changed sidecar does not need them.
    const { credentialsInFile } = await import('./credentials/in-file.js');
    const problems = credentialsInFile(source, documents?.get('task.md'));
    return problems.map((problem) => ({ ...problem, message: withRemedy(problem.message, commit) }));
  },
};

function withRemedy(cause: string, commit: string | undefined): string {
  if (!commit) return `${cause} Remove it, and revoke it if it was ever pushed.`;
  const id = shortId(commit);
  return `In commit ${id}: ${cause} A later commit does not hide it. Revoke it, and take it out of the branch: run git rebase -i ${id}~ and edit that commit.`;
}
