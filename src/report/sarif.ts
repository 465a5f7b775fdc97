import type { Finding } from '../rules/registry.js';
import { TITLES } from '../rules/registry.js';
import { uriPath } from './uri.js';

/** Builds a SARIF 2.1.0 log. */
export function sarif(findings: readonly Finding[], version: string): object {
  const codes = Object.keys(TITLES);
  const rules = Object.entries(TITLES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = findings.map(({ code, severity, path, line, column, message }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    // In a SARIF message, braces are placeholders and `[text](target)` is a link.
    message: { text: message.replace(/[{}]/g, '$&$&').replaceAll('](', '\\](') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriPath(path), uriBaseId: '%SRCROOT%' },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'continuation-guard', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}
