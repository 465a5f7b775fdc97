export function isCommitId(text: string): boolean {
  return /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

/** Git and GitHub write "no commit" as zeros. */
export function isZeroId(text: string): boolean {
  return /^0*$/.test(text);
}
