import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** This one obeys `secretlint-disable` in the scanned text, which would let a record switch the others off. */
const COMMENT_FILTER = '@secretlint/secretlint-rule-filter-comments';
const SCANNERS = rules.map((rule) => ({ id: rule.meta.id, rule })).filter(({ id }) => id !== COMMENT_FILTER);

export interface Credential {
  offset: number;
  /** The rule that knew it, such as `github`. */
  kind: string;
}

/** In text order. secretlint's own messages quote the match, so they do not leave this function. */
export async function credentialsIn(content: string): Promise<Credential[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'record', ext: '.txt', contentType: 'text' },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  return messages.map(({ range, ruleId }) => ({
    offset: range[0],
    kind: ruleId.replace('@secretlint/secretlint-rule-', ''),
  }));
}
