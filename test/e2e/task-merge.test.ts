import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { POSIX } from '../support/process.ts';
import { json, record, sidecarPath } from '../support/records.ts';
import { Folder, Repo } from '../support/repo.ts';
import { FOLDER, must, recordIn, runIn, SIDECAR, started, useMergeDriver } from '../support/tasks.ts';

/** Each side is a list of commands, or files to write. `main` gets ours, and is checked out. */
function diverged(ours, theirs, repo = started(['exit 0'])) {
  const commit = (side) => {
    if (Array.isArray(side)) for (const args of side) must(repo, ...args);
    repo.commit(Array.isArray(side) ? {} : side);
  };
  repo.branch('other');
  commit(theirs);
  repo.git('switch', '--quiet', 'main');
  commit(ours);
  return repo;
}

const note = (text) => ['note', '1', text];
const RETRY = ['start', '1', '--retry'];
const unmerged = (repo) => repo.git('ls-files', '--unmerged');

describe.runIf(POSIX)('the merge driver', () => {
  test("keeps both sides' notes and attempts, and no pass that neither side earned on the result", () => {
    const repo = useMergeDriver(started(['exit 0'])).branch('other');
    for (const side of ['other', 'main']) {
      repo.git('switch', '--quiet', side);
      for (const args of [note(side), RETRY, ['verify', '1']]) must(repo.write({ [side]: '' }), ...args);
      repo.commit();
    }
    repo.git('merge', '--no-commit', 'other');
    expect(runIn(repo)).toMatchObject({
      progress: ['main', 'other'],
      attempts: { consumed: 3 },
      validationSummary: { status: 'incomplete', required: [{ status: 'not-run' }] },
    });
    expect(repo.check().findings).toEqual([]);
  });

  test('follows a folder that one side renumbered', () => {
    const repo = useMergeDriver(diverged([['renumber', FOLDER]], [note('theirs')]));
    repo.git('merge', 'other');
    expect(JSON.parse(repo.read(sidecarPath('TASK-002-login')))).toMatchObject({
      task: { taskId: 'TASK-002' },
      latestExecution: { progress: ['theirs'] },
    });
  });

  test('leaves markers for a real conflict, which task merge settles without losing the rest', () => {
    const repo = useMergeDriver(diverged([note('ours')], [['abandon', '1', 'theirs']]));
    expect(repo.tryGit('merge', 'other')).toMatchObject({ code: 1, stderr: expect.stringContaining('task merge') });
    expect(repo.check().findings).toMatchObject([{ message: expect.stringContaining('task merge') }]);
    expect(repo.guard('task', 'merge')).toMatchObject({ code: 1, stderr: expect.stringContaining('one side ended') });
    expect(repo.read(SIDECAR)).toMatch(/^<{7} .*"active".*^={7}$.*"abandoned".*^>{7} /ms);
    must(repo, 'merge', '--theirs');
    expect([runIn(repo), unmerged(repo)]).toMatchObject([{ state: 'abandoned', progress: ['ours', 'theirs'] }, '']);
  });

  test('does not stage the markers of a task that both sides renumbered', () => {
    const repo = useMergeDriver(diverged([['renumber', FOLDER]], [['renumber', FOLDER]]));
    repo.tryGit('merge', 'other');
    expect(repo.guard('task', 'merge', '--ours').stderr).toContain('not valid');
    expect(unmerged(repo)).toContain(sidecarPath('TASK-003-login'));
  });

  test('does not call a run done if it was completed on one side and blocked on the other', () => {
    const repo = useMergeDriver(diverged([['block', '1', 'down']], [['finish', '1']], started()));
    repo.tryGit('merge', 'other');
    must(repo, 'merge', '--theirs');
    expect(must(repo, 'brief', '1').stdout).toMatch(/completed.*1\. "down".*Next: .*task start/s);
  });

  test('never combines a deleted task with a new one that Git takes for the same file', () => {
    const repo = useMergeDriver(started()).branch('other');
    must(repo, 'note', '1', 'theirs');
    repo.commit();
    repo.git('switch', '--quiet', 'main');
    must(repo, 'create', 'Search');
    must(repo, 'start', '2');
    repo.commit({ [FOLDER]: null });
    const path = sidecarPath('TASK-002-search');
    const ours = repo.read(path);
    expect(repo.tryGit('merge', 'other').stderr).toContain("another task's record");
    expect(repo.guard('task', 'merge', '--theirs').code).toBe(1);
    must(repo, 'merge', '--ours');
    expect(repo.read(path)).toBe(ours);
  });

  test('leaves our side alone when it cannot run', () => {
    const folder = new Folder().write({ base: '', ours: json(record('TASK-001-login')) });
    const before = folder.state();
    expect(folder.guard('hook', 'merge-driver', 'base', 'ours', 'absent', SIDECAR).code).toBe(2);
    expect(folder.guard('hook', 'merge-driver', 'base', 'ours', 'base', 'elsewhere.json').code).toBe(2);
    expect(folder.state()).toEqual(before);
  });
});

describe('task merge, without the driver', () => {
  const conflicted = (...sides) => {
    const repo = diverged(...sides);
    expect(repo.tryGit('merge', 'other').code).toBe(1);
    return repo;
  };

  test('resolves and stages what Git could not, from any folder', () => {
    const repo = conflicted([note('ours')], [note('theirs')]);
    expect(must(repo, 'merge', '--json', { cwd: repo.at(FOLDER) }).json).toEqual({ merged: [SIDECAR], conflicts: [] });
    expect(JSON.parse(repo.git('show', `:${SIDECAR}`)).latestExecution.progress).toEqual(['ours', 'theirs']);
    expect(must(repo, 'merge').stdout).toContain('No sidecar');
  });

  test('stages an object that lasts in a partial clone', () => {
    const origin = diverged([note('ours')], [note('theirs')]);
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const repo = Repo.clone(pathToFileURL(origin.path).href, '--filter=blob:none');
    repo.tryGit('merge', 'origin/other');
    must(repo, 'merge');
    expect(repo.git('show', `:${SIDECAR}`)).toContain('theirs');
  });

  test('keeps the run that loses as superseded, with the attempts of both', () => {
    const again = (side) => [['abandon', '1', 'over'], ['start', '1'], note(side)];
    const repo = conflicted(again('ours'), again('theirs'));
    must(repo, 'merge', '--ours');
    expect(recordIn(repo)).toMatchObject({
      latestExecution: { state: 'active', progress: ['ours'], attempts: { consumed: 3 } },
      history: [{ state: 'abandoned' }, { state: 'superseded', progress: ['theirs'] }],
    });
    expect(repo.check().findings).toEqual([]);
  });

  test('takes only a valid side', () => {
    const repo = conflicted([note('ours')], { [SIDECAR]: 'broken\n' });
    expect([repo.guard('task', 'merge').code, repo.guard('task', 'merge', '--theirs').code]).toEqual([1, 1]);
    must(repo, 'merge', '--ours');
    expect(runIn(repo).progress).toEqual(['ours']);
  });

  test('settles a deletion only with a flag', () => {
    const repo = conflicted([note('ours')], { [SIDECAR]: null });
    expect(repo.guard('task', 'merge').code).toBe(1);
    must(repo, 'merge', '--theirs');
    expect(repo.git('ls-files', SIDECAR)).toBe('');
  });

  test('carries a first run into the folder that the other side renumbered', () => {
    const repo = Repo.create({ code: 'one\n' });
    must(repo, 'create', 'Login');
    repo.commit();
    conflicted([['renumber', FOLDER]], [['start', '1'], note('theirs')], repo);
    expect(repo.guard('task', 'merge').stderr).toContain('--theirs to keep it');
    must(repo, 'merge', '--theirs');
    expect([repo.check().findings, unmerged(repo)]).toEqual([[], '']);
    expect(must(repo, 'brief', '2', '--json').json.tasks[0].progress).toEqual(['theirs']);
  });

  test.each([
    ['took their side', (repo) => repo.git('checkout', '--theirs', SIDECAR)],
    ['deleted it', (repo) => repo.write({ [SIDECAR]: null })],
  ])('without a flag, leaves the file alone if someone %s', (_name, choose) => {
    const repo = conflicted([note('ours')], [['abandon', '1', 'theirs']]);
    choose(repo);
    const before = repo.state('.wep');
    expect(repo.guard('task', 'merge')).toMatchObject({ code: 1, stderr: expect.stringContaining('git add') });
    expect(repo.state('.wep')).toEqual(before);
  });

  test('does not overwrite what someone resolved by hand', () => {
    const byHand = json(record('TASK-001-login'));
    const repo = conflicted([note('ours')], [note('theirs')]).write({ [SIDECAR]: byHand });
    expect(repo.guard('task', 'merge', '--ours')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('git add'),
    });
    expect(repo.read(SIDECAR)).toBe(byHand);
  });
});
