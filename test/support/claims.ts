import { createTask, finishTask, startTask, verifyTask } from '../../dist/library/index.js';
import { Repo } from './repo.ts';

/** A repository on the branch `feature`, whose `main` has these files. */
export const onFeature = (files) => Repo.create({ 'app.txt': 'old\n', ...files }).branch('feature');

/** Creates and starts a task whose one validation command passes. Returns its ID and its folder. */
export async function started(repo, title = 'Login') {
  const { taskId } = await createTask(title, { cwd: repo.path, checks: ['exit 0'] });
  const { path } = await startTask(taskId, { cwd: repo.path });
  return { taskId, sidecar: path, folder: path.replace('/continuation.json', '') };
}

export async function finish(repo, { taskId }) {
  await verifyTask(taskId, { cwd: repo.path, output: 'ignore' });
  await finishTask(taskId, { cwd: repo.path });
}

export const validations = ({ sidecars }) => sidecars.map(({ validation }) => validation);
