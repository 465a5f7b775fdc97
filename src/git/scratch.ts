import type { Git } from './runner.js';

/** Makes an empty bare repository, with no hooks, and returns a Git that works in it. */
export async function initScratch(git: Git, folder: string, objectFormat: string): Promise<Git> {
  const outside = git.elsewhere(folder).with({ GIT_TEMPLATE_DIR: '' });
  await outside.run(['init', '--quiet', '--bare', `--object-format=${objectFormat}`]);
  return outside.with({ GIT_DIR: folder });
}
