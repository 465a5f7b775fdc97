import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { start, temporary } from '../support/process.ts';

const RUNS = Number(process.env.BENCH_RUNS ?? 15);
const [memoryFile, outputFile] = ['memory', 'output'].map((name) => join(temporary(), name));

/** GNU time, which gives the peak of the largest process in a run. */
const WITH_MEMORY = ['time', '--format=%M', `--output=${memoryFile}`];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A contender that runs one command. `did` must confirm from the result that it did the job. */
export const command = (cwd, args, did) => async (prefix) => {
  const [first, ...rest] = [...prefix, ...args];
  // Into a file, since ajv-cli exits before a pipe has taken all that it printed.
  const file = openSync(outputFile, 'w');
  const { code } = await start(first, rest, { cwd, stdio: ['ignore', file, file] });
  closeSync(file);
  return () => {
    const output = readFileSync(outputFile, 'utf8');
    if (!did({ code, output })) throw new Error(`${args.slice(0, 5).join(' ')} failed:\n${output.slice(0, 1000)}`);
  };
};

/** Runs the contenders in turn, after one unmeasured round that gives the first one's peak memory. */
export async function race(contenders, runs = RUNS) {
  const [ours, ...peers] = contenders;
  (await ours(WITH_MEMORY))();
  const megabytes = Number(readFileSync(memoryFile, 'utf8').trim().split('\n').at(-1)) / 1024;
  for (const peer of peers) (await peer([]))();

  const times = contenders.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, contender] of contenders.entries()) {
      const begun = performance.now();
      const confirm = await contender([]);
      times[index].push(performance.now() - begun);
      confirm();
    }
  }
  const ratios = times.slice(1).map((peer) => median(peer.map((time, run) => time / times[0][run])));
  return { milliseconds: times.map(median), ratios, megabytes };
}

/** BENCH_ONLY picks rows by a pattern. */
export const ONLY = new RegExp(process.env.BENCH_ONLY ?? '');

/** Times one command beside its peers, and prints a row of the table. */
export async function row(size, name, ours, peers = {}, runs = undefined) {
  if (!ONLY.test(name)) return;
  const { milliseconds, ratios, megabytes } = await race([ours, ...Object.values(peers)], runs);
  const against = Object.keys(peers).map(
    (peer, index) => `${ratios[index].toFixed(2)}× ${peer} (${milliseconds[index + 1].toFixed(0)} ms)`,
  );
  console.log(
    `| ${name} | ${size} | ${milliseconds[0].toFixed(0)} ms | ${megabytes.toFixed(0)} MB | ${against.join(', ')} |`,
  );
}
