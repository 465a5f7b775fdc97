import { isError, position } from '../../base/finding.js';
import { grouped, tally } from '../../base/phrases.js';
import type { Finding } from '../../rules/registry.js';
import { byUrgency, type Outcome } from '../outcome.js';
import { oldErrorsLine } from '../text.js';
import { code, fitted, folded, LIST, link, prose, type Room, SIGNS } from './html.js';
import { fileUrl } from './links.js';

const FINDINGS_IN_SIGHT = 5;

/** Lists the most urgent findings, and folds the rest away. */
export function findingsList(outcome: Outcome, findings: readonly Finding[], room: Room): string | undefined {
  if (findings.length === 0) return undefined;
  const all = byUrgency(findings, outcome.check);
  const [inSight, rest] = [all.slice(0, FINDINGS_IN_SIGHT), all.slice(FINDINGS_IN_SIGHT)];
  return [
    `<h4>Findings (${grouped(all.length)}${rest.length > 0 ? `: ${tally(all.map((found) => found.code))}` : ''})</h4>`,
    listOf(outcome, inSight, room),
    ...(rest.length > 0 ? [folded(`${grouped(rest.length)} more`, listOf(outcome, rest, room))] : []),
  ].join('\n');
}

/** Folds the errors that fail nothing into one line. */
export function oldErrors(outcome: Outcome, findings: readonly Finding[], room: Room): string | undefined {
  return findings.length > 0 ? folded(oldErrorsLine(findings), listOf(outcome, findings, room)) : undefined;
}

function listOf(outcome: Outcome, findings: readonly Finding[], room: Room): string {
  return fitted(findings, room, LIST, (found) => {
    const where = link(fileUrl(outcome, found.path, found.line), code(position(found.path, found)));
    const age = outcome.check.changedPaths.has(found.path) ? '' : ', not from this change';
    const sign = isError(found) ? SIGNS.stop : SIGNS.warn;
    return `<li>${sign} ${where} <i>${found.code}${age}</i><br>${prose(found.message)}</li>`;
  });
}
