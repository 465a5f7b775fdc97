import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CLI, mustRun, npm } from '../support/process.ts';
import { json, record } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';

import { corpus, folderName, SIZES } from './corpus.ts';
import { command, row } from './measure.ts';

const BACKLOG_FOLDER = join(tmpdir(), 'continuation-guard-bench-backlog');
const BACKLOG = join(BACKLOG_FOLDER, 'node_modules/backlog.md/cli.js');
const BACKLOG_BINARY = join(BACKLOG_FOLDER, `node_modules/backlog.md-${process.platform}-${process.arch}/backlog`);
const SLOW_RUNS = 5;

const must = (repo, ...args) => mustRun(process.execPath, [CLI, 'task', ...args], { cwd: repo.path });

const succeeds = (cwd, args, expected = '') =>
  command(cwd, args, ({ code, output }) => code === 0 && output.includes(expected));

/** Returns a contender whose `prepare` runs outside the timing: once now, and again after each run. */
function prepared(prepare, contender) {
  prepare();
  return async (prefix) => {
    const confirm = await contender(prefix);
    return () => {
      confirm();
      prepare();
    };
  };
}

/** Gives Backlog.md as many tasks in the same repository, each a copy of one that it made itself. */
function addBacklog(repo, count) {
  if (!existsSync(BACKLOG)) {
    mkdirSync(BACKLOG_FOLDER, { recursive: true });
    npm(['install', '--prefix', BACKLOG_FOLDER, '--ignore-scripts', 'backlog.md@1.52.0'], BACKLOG_FOLDER);
  }
  const backlog = (...args) => mustRun(BACKLOG_BINARY, args, { cwd: repo.path });
  backlog('init', 'bench', '--defaults', '--integration-mode', 'none');
  backlog('config', 'set', 'remoteOperations', 'false');
  backlog('task', 'create', 'Sample', '--description', 'What to do.', '--ac', 'It works.', '--notes', 'Begun.');
  const path = (number) => `backlog/tasks/task-${number} - Sample.md`;
  const sample = repo.read(path(1));
  for (let number = 2; number <= count; number++) {
    repo.write({ [path(number)]: sample.replace('TASK-1', `TASK-${number}`) });
  }
  return (args, expected) => ({
    'Backlog.md': succeeds(repo.path, [process.execPath, BACKLOG, 'task', ...args], expected),
    'its bare binary': succeeds(repo.path, [BACKLOG_BINARY, 'task', ...args], expected),
  });
}

/** Prints a row for each `task` command and for the merge driver. It makes a repository of its own. */
export async function tasks(size, seed) {
  const count = SIZES[size].sidecars;
  const repo = Repo.create().write(corpus(SIZES[size], seed));
  const backlog = addBacklog(repo, count);
  repo.commit();
  repo.branch('work');
  const { taskId: id, path: folder } = JSON.parse(must(repo, 'create', 'Measured', '--check', 'exit 0', '--json'));
  for (const name of ['start', 'verify']) must(repo, name, id);
  repo.commit();
  // Git distrusts files that are as new as its index, which a repository in use does not have.
  await setTimeout(1100);
  repo.git('update-index', '--refresh');

  const restore = () => repo.stage().git('reset', '--quiet', '--hard');
  const path = `${folder}/continuation.json`;
  const verified = repo.read(path);
  const ours = (args, expected) => succeeds(repo.path, [process.execPath, CLI, 'task', ...args], expected);
  const node = { '`node -e 0`': succeeds(repo.path, [process.execPath, '-e', '0']) };
  const fromText = (text, args, expected) => prepared(() => repo.write({ [path]: text }), ours(args, expected));

  const note = 'The parser now reports the line of each error.';
  const edit = backlog(['edit', '7', '--append-notes', note], 'Updated');
  await row(size, '`task note`', ours(['note', id, note], 'added'), edit);
  restore();
  await row(size, '`task list`', ours(['list', '--all'], id), backlog(['list', '--plain'], `TASK-${count} `));
  await row(size, '`task brief`', ours(['brief'], 'Validation: current'), node);
  await row(size, '`task brief ID`', ours(['brief', id], 'Validation: current'), node);
  for (const [name, ...rest] of [
    ['start'],
    ['block', note],
    ['ask', note],
    ['pause'],
    ['abandon', note],
    ['verify'],
    ['finish'],
  ]) {
    await row(size, `\`task ${name}\``, fromText(verified, [name, id, ...rest]), node, SLOW_RUNS);
  }
  const asking = verified.replace('"decisionsPending": []', '"decisionsPending": ["Which?"]');
  await row(size, '`task resolve`', fromText(asking, ['resolve', id, '--decision', '1', note]), node, SLOW_RUNS);
  repo.write({ [path]: verified });

  await row(
    size,
    '`task create`',
    ours(['create', 'More'], 'created'),
    backlog(['create', 'More'], 'Created'),
    SLOW_RUNS,
  );
  await row(size, '`task renumber`', prepared(restore, ours(['renumber', folderName(3)])), node, SLOW_RUNS);

  const noted = (side) => ({ [path]: verified.replace('"progress": []', `"progress": ["${side}"]`) });
  repo.git('branch', 'other');
  repo.commitOn('other', noted('theirs'));
  repo.commit(noted('ours'));
  const conflict = () => [restore(), repo.tryGit('merge', 'other')];
  await row(size, '`task merge`', prepared(conflict, ours(['merge'], 'staged')), node, SLOW_RUNS);

  const sides = new Folder();
  const version = (...progress) => json(record('TASK-1', { progress }));
  const write = () => sides.write({ base: version(), ours: version('ours'), theirs: version('theirs') });
  const driver = ['hook', 'merge-driver', 'base', 'ours', 'theirs', '.wep/tasks/TASK-1/continuation.json'];
  await row(size, 'merge driver', prepared(write, succeeds(sides.path, [process.execPath, CLI, ...driver])), node);
}
