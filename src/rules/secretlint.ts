import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** The preset's one filter obeys `secretlint-disable` in the scanned text, which a record could use to hide. */
const SCANNERS = rules.filter(({ meta }) => meta.type === 'scanner').map((rule) => ({ id: rule.meta.id, rule }));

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
