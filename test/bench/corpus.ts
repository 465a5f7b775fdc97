import { seeded } from '../support/random.ts';
import { execution, sha256, task } from '../support/records.ts';

export const SIZES = {
  small: { sidecars: 20, files: 1_000 },
  medium: { sidecars: 1_000, files: 20_000 },
  large: { sidecars: 10_000, files: 100_000 },
};

const WORDS = `parser cache retry token index queue schema login export report worker timeout fixed added
  removed renamed measured reviewed split the a for with after before naïve 設計 flaky slow empty`.split(/\s+/);

export const folderName = (number) => `TASK-${String(number).padStart(3, '0')}-${WORDS[number % 12]}`;

/** The files of a repository, as a map from path to content. No two records or source files are alike. */
export function corpus({ sidecars, files }, seed) {
  const { int, pick, some } = seeded(seed);
  const sentence = () => some(3, 14, () => pick(WORDS)).join(' ');
  const digest = () => sha256(String(int(0, 1e9)));
  const run = (name, states) => ({
    runId: `run_${name}_${int(0, 1e6)}`,
    state: pick(states),
    consumed: pick([0, 1, 2, 3, 'unknown']),
    workspace: {
      gitRemote: 'origin',
      commit: pick([null, digest().slice(-40)]),
      content: pick([
        { kind: 'unavailable' },
        {
          kind: 'judge-snapshot',
          snapshotId: `SNAPSHOT:${digest().slice(-20)}`,
          reviewContentDigest: digest(),
          availability: 'verified',
        },
      ]),
    },
    progress: some(0, 8, sentence),
    blockers: some(0, 2, sentence),
    validationSummary: {
      contractDigest: digest(),
      codeReviewContentDigest: digest(),
      required: some(1, 3, () => ({ command: `npm run ${pick(WORDS)}`, status: 'passed' })),
      status: pick(['complete', 'incomplete', 'unknown']),
    },
  });

  const tree = { '.wep/policy.json': '{"blockedReadPatterns":["*.pem",".env.*"]}\n' };
  for (let number = 1; number <= sidecars; number++) {
    const body = some(2, 10, sentence).join('\n');
    Object.assign(
      tree,
      task(folderName(number), {
        ...run('latest', ['planned', 'active', 'blocked', 'completed']),
        history: some(0, 2, (index) => execution({ ...run(index, ['superseded', 'abandoned']), consumed: 'unknown' })),
        text: (name) => `# ${name} of task ${number}\n${body}\n`,
      }),
    );
  }
  for (let number = sidecars * 6 + 1; number < files; number++) {
    const path = `packages/p${Math.floor(number / 400)}/src/m${Math.floor(number / 20) % 20}/f${number}.ts`;
    tree[path] = some(5, 60, (line) => `export const v${line} = '${sentence()}';\n`).join('');
  }
  return tree;
}
