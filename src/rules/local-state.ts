import { type Problem, wholeFile } from '../base/finding.js';

const LOCAL_FOLDER = /(?:^|\/)(\.embraion\/state|\.claude-tdd-pro\/agent-continuations|\.wep\/local)\//;

export function localState(path: string): Problem | undefined {
  const folder = LOCAL_FOLDER.exec(path)?.[1];
  if (!folder || path.endsWith('/.gitignore')) return undefined;
  return wholeFile(
    `Files in ${folder}/ belong to one machine. Take this one out with git rm --cached, and ignore the folder.`,
  );
}
