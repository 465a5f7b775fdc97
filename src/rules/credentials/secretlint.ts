import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintRuleReportHandler, SecretLintSourceCode } from '@secretlint/types';
import type { Match } from './match.js';
import { isMasked } from './values.js';

const RULE_PREFIX = '@secretlint/secretlint-rule-';

const LEFT_OUT = [
  // This obeys `secretlint-disable` in the text, which would let a record switch the others off.
  'filter-comments',
  // Our own searches find all that these three find, and let placeholders pass.
  'basicauth',
  'database-connection-string',
  'privatekey',
  // This reads only files that are named *.json or *.p12.
  'gcp',
];

/** Every vendor's token has such a word in it. Most notes have none, and are spared the compiling of the rules. */
const TOKEN_SIZED_WORD = /[\w-]{20}/;

let scanners: SecretLintRuleReportHandler[] | undefined;
let reported: Match[] = [];

/**
 * Finds the tokens of the vendors that secretlint knows. Its rules are called directly, because its engine is
 * asynchronous and sets them all up again for each text. Their messages quote the token, so none is made.
 */
export function vendorTokens(text: string): Match[] {
  if (!TOKEN_SIZED_WORD.test(text)) return [];
  scanners ??= createScanners();
  reported = [];
  const source = { content: text, filePath: 'record.txt', ext: '.txt' } as SecretLintSourceCode;
  for (const scanner of scanners) scanner.file?.(source);
  return reported.filter(({ offset, end }) => !isMasked(text.slice(offset, end)));
}

function createScanners(): SecretLintRuleReportHandler[] {
  return rules.flatMap((rule) => {
    const vendor = rule.meta.id.replace(RULE_PREFIX, '');
    if (LEFT_OUT.includes(vendor)) return [];
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => () => ({ message: '', messageId: '', data: undefined }),
      report: ({ range: [offset, end] }) => reported.push({ offset, end, kind: `${vendor} token` }),
      ignore: () => {},
    };
    return rule.create(context, {});
  });
}
