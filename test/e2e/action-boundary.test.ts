import { describe, expect, test } from 'vitest';
import { reply } from '../support/github/server.ts';
import { crissCross, HISTORIES } from '../support/histories.ts';
import { mustRun } from '../support/process.ts';
import { approved, feature, hosted, lines, OTHER, SIDECAR, TASK, update } from '../support/pull.ts';
import { documents, folderPath, sidecar, sidecarPath, task } from '../support/records.ts';

test.each(HISTORIES)('after the approval: $name', async ({ labels, files = [], after, ...setUp }) => {
  const { repo, hub, reviewed } = await approved(feature(setUp));
  after(repo);
  const run = await hub.run();
  const [status, boundary] = labels.split(' ');
  const isMetadataOnly = status !== 'CURRENT' && boundary === 'CURRENT';
  expect(run.labels).toBe(labels);
  expect(run.report.review.filesToReview).toEqual(files);
  expect(run.outputs).toMatchObject({
    'metadata-only': String(isMetadataOnly),
    'reviewed-sha': reviewed,
    'reviewed-from': 'approval',
  });
  expect(run.annotations.filter(({ level }) => level === 'notice').map(({ message }) => message)).toEqual(
    isMetadataOnly ? ['Only execution metadata changed since the review.'] : [],
  );
});

test('`tasks` says whose sidecars are metadata', async () => {
  const { repo, hub } = await approved();
  repo.commit(sidecar(OTHER, { consumed: 2 }));
  const run = await hub.run({ tasks: 'TASK-002,\nTASK-009' });
  expect(run.labels).toBe('NEWER_CHANGES CURRENT ADVANCED METADATA_ONLY');
  expect(run.annotations).toContainEqual({ level: 'warning', message: expect.stringContaining('names TASK-009') });
  repo.commit(update());
  expect((await hub.run({ tasks: 'TASK-002' })).report.review.filesToReview).toEqual([SIDECAR]);
});

test('a SHA-256 repository', async () => {
  const { repo, hub } = await approved(feature({ options: ['--object-format=sha256'] }));
  repo.commitOn('main', { 'app.txt': lines({ 15: 'base' }) });
  repo.git('rebase', '--quiet', 'main');
  expect((await hub.run()).labels).toBe('DIVERGED DIVERGED UNCHANGED BASE_UPDATE');
});

describe('history', () => {
  const emptyCommits = (repo, branch, count) => {
    const commit = `commit refs/heads/${branch}\ncommitter T <t@example.invalid> 1767225600 +0000\ndata 0\n`;
    const input = `${commit}from refs/heads/${branch}^0\n${commit.repeat(count - 1)}`;
    mustRun('git', ['fast-import', '--quiet'], { cwd: repo.path, input });
  };

  test('a base that moved by hundreds of commits after the event is not blamed on the pull request', async () => {
    const { repo, hub } = await hosted();
    const payload = hub.pullPayload();
    const forkPoint = hub.tip('main');
    repo.commitOn('main', { [sidecarPath(OTHER)]: '{}', 'base.txt': 'base\n' });
    emptyCommits(repo, 'main', 300);
    const run = await hub.run({}, { payload });
    expect(run.outputs).toMatchObject({ valid: 'true', 'reviewed-from': 'base', 'reviewed-sha': forkPoint });
    expect(run.report.review.filesToReview).not.toContain('base.txt');
    expect(run.report.sidecars.map(({ changed }) => changed)).toEqual([true, false]);
  });

  test('a criss-cross is UNKNOWN, also when its merge is on a later page of commits', async () => {
    const { repo, hub } = await approved();
    emptyCommits(repo, 'feature', 1);
    const tip = repo.head;
    repo.commitOn('main', { 'readme.txt': 'newer\n' });
    emptyCommits(repo, 'feature', 120);
    repo.git('merge', '--quiet', '--no-edit', 'main');
    repo.git('switch', '--quiet', 'main');
    repo.git('merge', '--quiet', '--no-edit', tip);
    const run = await hub.run({ 'review-status': 'base-update' });
    expect(run.labels).toBe('UNKNOWN UNKNOWN UNKNOWN UNKNOWN');
    expect(run.summary).toContain('Update the branch');
    expect(hub.status.state).toBe('error');
  });

  test('the same several merge bases on both sides are no obstacle', async () => {
    const { repo, hub } = await hosted();
    crissCross(repo);
    hub.approve('alice');
    repo.commit(update());
    expect((await hub.run()).labels).toBe('NEWER_CHANGES CURRENT ADVANCED METADATA_ONLY');
  });

  test('the number of requests does not grow with the commits, or with the merges from the base', async () => {
    const requests = async (count) => {
      const { repo, hub } = await hosted();
      for (let round = 0; round < count; round++) {
        repo.commitOn('main', { 'readme.txt': `${round}\n` });
        repo.git('merge', '--quiet', '--no-edit', 'main');
        repo.commit(update(round + 2));
      }
      hub.approve('alice');
      repo.commit(update(50));
      expect((await hub.run()).outputs['metadata-only']).toBe('true');
      return hub.requests.length;
    };
    expect(await requests(8)).toBe(await requests(2));
  });

  test('a list of commits that is cut off is UNKNOWN', async () => {
    const { hub } = await approved();
    hub.fault = ({ path }, response) => {
      if (!path.includes('/compare/')) return false;
      reply(response, 200, { merge_base_commit: { sha: hub.tip('main') }, total_commits: 300, commits: [] });
      return true;
    };
    expect((await hub.run()).report.review).toMatchObject({
      reviewBoundary: 'UNKNOWN',
      cause: expect.stringContaining('cut off'),
    });
  });
});

describe('task numbers that collide on merge', () => {
  test('the base has the ID under another name', async () => {
    const { repo, hub } = await approved();
    repo.commitOn('main', documents('TASK-001-export'));
    const run = await hub.run({ 'review-status': 'current', 'fail-on': 'changed' });
    expect(run.report.findings).toMatchObject([
      { code: 'duplicate-task', path: SIDECAR, message: expect.stringContaining('TASK-001-export') },
    ]);
    expect([run.code, run.outputs['invalid-count'], hub.status.state]).toEqual([1, '1', 'failure']);
  });

  test('an update of such a sidecar is not metadata, in the action or in `current`', async () => {
    const { repo, hub, reviewed } = await approved();
    repo.commitOn('main', documents('TASK-001-export'));
    repo.commit(update());
    const run = await hub.run();
    expect([run.outputs['metadata-only'], run.report.review.filesToReview]).toEqual(['false', [SIDECAR]]);
    expect(repo.guard('current', reviewed, '--base', 'main', '--json').json.filesToReview).toEqual([SIDECAR]);
  });

  test("only the base's folder has a sidecar", async () => {
    const { repo, hub } = await hosted(feature({ change: { [SIDECAR]: null } }));
    repo.commitOn('main', task('TASK-001-export'));
    const run = await hub.run();
    expect(run.report.findings).toMatchObject([
      { code: 'duplicate-task', path: expect.stringContaining(folderPath(TASK)) },
    ]);
    expect(run.outputs.valid).toBe('false');
  });

  test.each([
    ['neither has a sidecar', { [SIDECAR]: null }, documents('TASK-001-export')],
    ['the other is in another root', {}, task('TASK-001-export', { root: 'web/' })],
    ['the pull request renames the folder', { [folderPath(OTHER)]: null, ...task('TASK-002-find') }, {}],
  ])('no finding when %s', async (_name, change, onBase) => {
    const { repo, hub } = await hosted(feature({ change }));
    repo.commitOn('main', onBase);
    expect((await hub.run()).report.findings).toEqual([]);
  });
});
