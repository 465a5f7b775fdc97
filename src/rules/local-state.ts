import { wholeFile } from '../base/finding.js';
import { localFolderOf } from '../tasks/paths.js';
import type { Rule } from './rule.js';

export const localState: Rule<'local-state'> = {
  code: 'local-state',
  title: 'Local record committed',
  defaultSeverity: 'warning',

  checkPath(path) {
    const folder = localFolderOf(path);
    if (!folder || path.endsWith('/.gitignore')) return [];
    const remedy = 'Take this one out with git rm --cached, and ignore the folder.';
    return [wholeFile(`Files in ${folder}/ belong to one machine. ${remedy}`)];
  },
};
