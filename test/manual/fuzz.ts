// npm run fuzz [-- FIRST-SEED]: a million spoilt sidecars through the built CLI.
import { fuzzSidecars } from '../support/fuzz.ts';
import { Repo } from '../support/repo.ts';

const [ROUNDS, PER_ROUND] = [100, 10_000];
const first = Number(process.argv[2] ?? 1);
const repo = Repo.create();
const counts = { valid: 0, invalid: 0, unsupported: 0 };
for (let seed = first; seed < first + ROUNDS; seed++) {
  for (const status of fuzzSidecars(repo, seed, PER_ROUND)) counts[status]++;
  console.log(`After seed ${seed}:`, counts);
}
