import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../base/refusal.js';
import { explainWriteFailure } from '../files/write-failure.js';
import { withRepository } from '../git/repository.js';
import { TASKS_PATH } from '../tasks/paths.js';
import { FENCE } from '../tasks/task-document.js';
import { move } from './draft.js';
import { findRoot, type TaskOptions } from './locate.js';
import { withNextId } from './numbering.js';
import { requireRootNotSparse } from './sparse.js';
import { newDocuments, slugFor } from './templates.js';
import { requireText } from './text.js';
import { resultWithoutSidecar, type WriteResult } from './write.js';

export interface CreateOptions extends TaskOptions {
  /** The commands that must pass before the task is finished. */
  checks?: readonly string[] | undefined;
}

/** Makes a task folder with the five documents. If there is no root, it makes one at the top of the repository. */
export async function createTask(title: string, { checks = [], cwd }: CreateOptions = {}): Promise<WriteResult> {
  const goal = requireLine('The title', title);
  const { holdsCredential } = await import('./credentials.js');
  if (holdsCredential(goal)) throw new Refusal('The title holds a credential. Run the command again without it.');
  const documents = newDocuments(goal, checks.map(requireCommand));

  return withRepository(cwd, async (repo) => {
    await requireRootNotSparse(repo, cwd);
    const root = findRoot(cwd) ?? repo.requireWorkingTree();
    try {
      mkdirSync(`${root}/${TASKS_PATH}`, { recursive: true });
    } catch (error) {
      throw explainWriteFailure(error, `${root}/${TASKS_PATH}`);
    }
    return withNextId(repo, root, async (taskId, draft) => {
      const path = `${TASKS_PATH}/${taskId}-${slugFor(goal)}`;
      const [first = ''] = Object.entries(documents).map(([name, text]) => draft.write(`task/${name}`, text));
      await move(dirname(first), `${root}/${path}`);
      return resultWithoutSidecar(taskId, path);
    });
  });
}

function requireLine(what: string, text: string): string {
  requireText(what, text);
  if (!/[\0\n\r\u2028\u2029]/.test(text.trim())) return text.trim();
  throw new Refusal(`${what} has a line break. Write it on one line.`);
}

function requireCommand(text: string): string {
  const command = requireLine('A command', text);
  if (!command.startsWith('#') && !command.includes(FENCE)) return command;
  throw new Refusal('A command in task.md cannot start with # or hold three backticks. Move it to a script.');
}
