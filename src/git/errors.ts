import { GuardError } from '../base/guard-error.js';

const OLDEST_GIT = [2, 38] as const;

export function unreadableOutput(): GuardError {
  return new GuardError('Git printed something unexpected. Check that `git` on the PATH is Git itself.');
}

/** Takes the output of `git version`, and returns an error if that Git is too old. */
export function tooOld(versionLine: string): GuardError | undefined {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec(versionLine) ?? [];
  const isOlder = (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) < 0;
  if (!isOlder) return undefined;
  return new GuardError(`This is Git ${version}, which is too old. Install Git ${OLDEST_GIT.join('.')} or later.`);
}

/** Picks the line of Git's error output that names the cause, and masks any credential in it. */
export function causeIn(stderr: string): string {
  if (stderr.includes('spawn git ENOENT')) return 'Git is not on the PATH. Install it.';
  const lines = stderr.split(/[\r\n]+/).filter(Boolean);
  const label = /^(?:fatal|error): /;
  return maskCredentials(
    (lines.find((line) => label.test(line)) ?? lines[0] ?? 'it gave no reason.').replace(label, ''),
  );
}

/** Git quotes a remote's URL in full, and passes on whatever a server or a credential helper says. */
export function maskCredentials(line: string): string {
  const looksRandom = (word: string): boolean => [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word));
  return line
    .replace(/(?<=:\/\/)\S*@/g, '***@')
    .replace(/(?<=[?&][\w-]{1,64}=)[^\s&']+/g, '***')
    .replace(/(?<=authorization: *).*/i, '***')
    .replace(/\w{24,}/g, (word) => (looksRandom(word) ? '***' : word));
}
