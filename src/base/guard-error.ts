/** The tool could not do its job. The message is one line with the cause and the remedy, and no record text. */
export class GuardError extends Error {
  override readonly name = 'GuardError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
