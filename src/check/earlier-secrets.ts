import { type Finding, finding, type Problem, wholeFile } from '../base/finding.js';
import { shortId } from '../base/phrases.js';
import type { Entry } from '../files/tree.js';
import type { Version } from '../git/published.js';
import type { Repository } from '../git/repository.js';
import { Source } from '../json/source.js';
import { levelOf } from '../rules/levels.js';
import { withSecrets } from '../rules/secret.js';
import type { Inventory } from '../tasks/inventory.js';
import { outOfPlace } from '../tasks/layout.js';
import type { Inspection } from './inspection.js';

/** Longer than any credential, so that one which spans two pieces of a file is whole in the second. */
const OVERLAP = 1 << 14;

/** The credentials in the versions of sidecars that a push would publish below its tip. */
export async function earlierSecrets(
  repo: Repository,
  { inventory, sidecars }: Inspection,
  versions: readonly Version[],
): Promise<Finding[]> {
  const level = levelOf('secret', inventory.config.rules);
  if (!level) return [];
  const commits = new Map(
    unscanned(inventory, sidecars, versions).map(({ commit, entry }) => [outOfPlace(entry), commit]),
  );
  const findings: Finding[] = [];
  const readings = withSecrets(inventory.read([...commits.keys()]), ({ verdict }) => verdict?.source);
  for await (const [{ candidate, verdict }, problems] of readings) {
    const where = `In commit ${shortId(commits.get(candidate) as string)}`;
    for (const problem of verdict && !verdict.source ? await inOversized(repo, candidate.entry) : problems) {
      const message = `${where}: ${problem.message} A later commit does not hide it: rewrite that one.`;
      findings.push(finding('secret', candidate.entry.path, { ...problem, message }, level));
    }
  }
  return findings;
}

/** The first credential in a file that is too large to be loaded. */
async function inOversized(repo: Repository, entry: Entry): Promise<Problem[]> {
  async function* passages(): AsyncGenerator<Source> {
    let text = '';
    for await (const pieces of repo.objects.pieces([entry])) {
      text = text.slice(-OVERLAP) + pieces.map(({ bytes }) => bytes.toString('latin1')).join('');
      yield new Source(text, false);
    }
  }
  for await (const [, [first]] of withSecrets(passages(), (source) => source)) {
    if (first) return [wholeFile(first.message)];
  }
  return [];
}

function unscanned(inventory: Inventory, sidecars: Inspection['sidecars'], versions: readonly Version[]): Version[] {
  const judged = new Set(sidecars.map(({ path }) => path));
  const atTip = new Map(inventory.candidates.map(({ entry }) => [entry.path, entry.id]));
  return versions.filter(
    ({ entry: { path, id } }) =>
      /(?:^|\/)continuation\.json$/i.test(path) &&
      !(judged.has(path) && atTip.get(path) === id) &&
      !inventory.config.excludes(path) &&
      !inventory.forbids(path),
  );
}
