import { describe, expect, test } from 'vitest';
import { commit, hooked, publish, withoutNode } from '../support/hooks.ts';
import { GIT, mustRun, POSIX, run } from '../support/process.ts';
import { documents, FAKE_TOKEN, folderPath, sidecar, sidecarPath, task } from '../support/records.ts';
import { Repo } from '../support/repo.ts';
import { spyOnGit } from '../support/spy.ts';

const [A, B] = ['TASK-001-a', 'TASK-002-b'];
const broken = (folder) => ({ [sidecarPath(folder)]: '{"progress": ["PRIVATE"],}' });
const updated = (folder, consumed = 2) => sidecar(folder, { consumed });
const SILENT = { code: 0, output: '' };
const refused = (cause = 'trailing comma') => ({ code: 1, stderr: expect.stringContaining(cause) });

describe('pre-commit', () => {
  test('refuses a broken sidecar in a first commit, with its place and no record text', () => {
    const result = commit(hooked().stage(broken(A)));
    expect(result).toMatchObject(refused(`${sidecarPath(A)}:1:25: error: JSON allows no trailing comma`));
    expect(result.output).not.toContain('PRIVATE');
  });

  test('says in one line that only sidecars are staged, and is otherwise silent', () => {
    const repo = hooked(task(A));
    expect(commit(repo.stage(updated(A)))).toMatchObject({
      code: 0,
      output: 'continuation-guard: Only execution metadata is staged: 1 valid sidecar.\n',
    });
    expect(commit(repo.stage({ ...updated(A, 3), code: '' }))).toMatchObject(SILENT);
    expect(commit(repo.stage({ [folderPath(A)]: null }))).toMatchObject(SILENT);
  });

  test('judges the index, not the disk, and writes nothing', () => {
    const repo = hooked(task(A)).stage(broken(A)).write(updated(A));
    const before = repo.state();
    expect(repo.guard('hook', 'pre-commit')).toMatchObject(refused());
    expect(repo.state()).toEqual(before);
    expect(commit(repo)).toMatchObject(refused());
    expect(commit(repo.stage().write(broken(A))).code).toBe(0);
  });

  test('judges what -a, a path and --amend will commit', () => {
    const repo = hooked({ ...task(A), code: '' }).write({ ...broken(A), code: 'new' });
    expect(commit(repo, '--all')).toMatchObject(refused());
    expect(commit(repo, sidecarPath(A))).toMatchObject(refused());
    expect(commit(repo.stage(), '--amend')).toMatchObject(refused());
    expect(commit(repo, 'code')).toMatchObject(SILENT);
    expect(commit(repo.write(updated(A)), '--all').code).toBe(0);
  });

  test('is not blinded by literal pathspecs, or stopped by an intent to add', () => {
    const repo = hooked(task(A)).write(broken(B));
    repo.git('add', '--intent-to-add', '.');
    repo.write(updated(A)).git('add', sidecarPath(A));
    expect(commit(repo).code).toBe(0);
    expect(repo.stage().tryGit('--literal-pathspecs', 'commit', '-m', 'x')).toMatchObject(refused());
  });

  test("lets an old broken sidecar be, until its task or its root's policy is touched", () => {
    const repo = hooked({ ...task(A), ...broken(B) });
    expect(commit(repo.stage({ ...updated(A), code: '' }))).toMatchObject(SILENT);
    for (const path of [`${folderPath(B)}/plan.md`, '.wep/policy.json']) {
      expect(commit(repo.stage({ [path]: '{"blockedReadPatterns":[]}' }))).toMatchObject(refused());
      repo.git('reset', '--quiet', '--hard');
    }
  });

  test.each([
    ['a second folder for an ID', documents('TASK-001-twin'), 'duplicate-task'],
    ['a sidecar outside .wep', { 'docs/CONTINUATION.json': updated(A)[sidecarPath(A)] }, 'misplaced'],
    ['a credential', sidecar(A, { progress: [FAKE_TOKEN] }), 'secret'],
    ['a broken configuration', { '.continuation-guard.json': '' }, 'The file is empty'],
  ])('refuses %s', (_name, files, cause) => expect(commit(hooked(task(A)).stage(files))).toMatchObject(refused(cause)));

  test.each(['.embraion/state/a.json', 'web/.claude-tdd-pro/agent-continuations/s.json', '.wep/local/log'])(
    'warns of %s',
    (path) => {
      expect(commit(hooked(task(A)).stage({ [path]: '' }))).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('[local-state]'),
      });
    },
  );

  test.runIf(POSIX)('needs Node only when a record is staged, and then gives a remedy that works', () => {
    const repo = hooked(task(A));
    const client = withoutNode();
    expect(commit(repo.stage({ code: '' }), client)).toMatchObject(SILENT);
    expect(commit(repo.stage(updated(A)), client)).toMatchObject(refused('git config continuation-guard.node'));
    repo.git('config', 'continuation-guard.node', process.execPath);
    expect(commit(repo, client).code).toBe(0);
  });

  test.each(['/gone/bin/node', "alias node='winpty node.exe'"])(
    'uses the Node on the PATH when it is set to %s',
    (node) => {
      const repo = hooked(task(A));
      repo.git('config', 'continuation-guard.node', node);
      expect(commit(repo.stage(broken(A)))).toMatchObject(refused());
      expect(commit(repo.stage(updated(A))).code).toBe(0);
    },
  );
});

describe('a merge', () => {
  const diverged = (ours, theirs) => {
    const repo = hooked({ code: '' }).branch('feature');
    repo.commit(ours);
    repo.commitOn('main', theirs);
    return repo;
  };

  test('is refused when it brings two folders for one ID together', () => {
    expect(diverged(task(A), task('TASK-001-twin')).tryGit('merge', '--no-edit', 'main')).toMatchObject(
      refused('duplicate-task'),
    );
  });

  test("is not blamed for the other side's broken sidecar, clean or in conflict", () => {
    expect(diverged(task(A), broken(B)).tryGit('merge', '--no-edit', 'main').code).toBe(0);
    const repo = diverged({ code: 'ours' }, { ...broken(B), code: 'theirs' });
    repo.tryGit('merge', 'main');
    expect(commit(repo.stage({ code: 'both' }))).toMatchObject(SILENT);
  });

  test('is refused with conflict markers in a sidecar', () => {
    const repo = diverged(updated(A, 2), updated(A, 3));
    repo.tryGit('merge', 'main');
    expect(commit(repo, '--all')).toMatchObject(refused('conflict markers'));
  });
});

describe('pre-push', () => {
  const push = (repo, ...args) => repo.tryGit('push', '--quiet', 'origin', ...args);
  const published = (files = task(A)) => {
    const repo = hooked(files);
    return { repo, origin: publish(repo) };
  };

  test('judges the tip, not the working tree or the commits before', () => {
    const { repo } = published();
    repo.commit(broken(A));
    expect(push(repo.write(updated(A)))).toMatchObject(refused('refs/heads/main refused'));
    repo.commit();
    expect(push(repo.write(broken(A)))).toMatchObject(SILENT);
  });

  test('holds a new branch against the commit it starts from, and lets deletions through', () => {
    const { repo } = published({ ...task(A), ...broken(B) });
    repo.branch('feature').commit(updated(A));
    expect(push(repo, 'feature')).toMatchObject(SILENT);
    expect(push(repo, ':feature')).toMatchObject(SILENT);
  });

  test('judges everything in a first push, also to a bare URL', () => {
    const origin = Repo.create(undefined, { options: ['--bare'] });
    expect(hooked(broken(A)).tryGit('push', origin.path, 'main')).toMatchObject(refused());
  });

  test('judges each of several refs, tags and expressions among them', () => {
    const { repo } = published();
    repo.git('tag', 'blob', `HEAD:${sidecarPath(A)}`);
    repo.branch('good').commit(updated(A));
    repo.branch('bad').commit(broken(A));
    repo.git('tag', '--message=release', 'v1');
    const { stderr } = push(repo, 'good', 'bad', 'v1', 'blob', 'bad@{0 seconds ago}:refs/heads/odd');
    expect(stderr.match(/\S+(?= refused)/g).sort()).toEqual(['refs/heads/bad', 'refs/heads/odd', 'refs/tags/v1']);
    expect(push(repo, 'good', 'blob')).toMatchObject(SILENT);
  });

  test.each([
    ['a branch off develop', (repo) => push(repo, 'feature')],
    ['a tag', (repo) => push(repo, 'v1')],
    ['a fork that is behind', (repo, fork) => repo.tryGit('push', '--quiet', fork.path, 'feature', 'feature:main')],
  ])('does not blame %s for what a remote already has', (_name, send) => {
    const { repo, origin } = published();
    const fork = Repo.clone(origin.path, '--bare');
    repo.branch('develop').commit({ ...broken(B), ...sidecar(A, { progress: [FAKE_TOKEN] }) });
    push(repo, '--no-verify', 'develop');
    repo.branch('feature');
    for (const files of [{ code: '' }, task('TASK-003-c')]) {
      repo.commit(files);
      repo.git('tag', '--force', '--message=release', 'v1');
      expect(send(repo, fork)).toMatchObject(SILENT);
      push(repo, ':v1');
    }
    repo.commit(broken('TASK-003-c'));
    repo.git('tag', '--force', 'v1');
    expect(send(repo, fork)).toMatchObject(refused());
  });

  test('finds a credential that a merged branch added and removed, behind commits of code', () => {
    const { repo } = published();
    repo.branch('side').commit(sidecar(A, { progress: [FAKE_TOKEN] }));
    repo.commit(sidecar(A));
    repo.branch('feature', 'main').commit({ code: '' });
    repo.git('merge', '--no-edit', 'side');
    repo.commit({ code: 'more' });
    expect(push(repo, 'feature')).toMatchObject(refused('[secret]'));
  });

  test.runIf(POSIX)('starts no more processes for 400 refs on one history than for one', () => {
    const { repo } = published();
    repo.commit(broken(A));
    const script = Array.from({ length: 400 }, (_, index) => {
      const from = index === 0 ? repo.head : `refs/heads/b${index - 1}`;
      return `commit refs/heads/b${index}\ncommitter T <t@example.invalid> ${index} +0000\ndata 0\nfrom ${from}\n`;
    });
    mustRun(GIT, ['fast-import', '--quiet'], { cwd: repo.path, input: script.join('\n') });
    const updates = repo.git('for-each-ref', `--format=x %(objectname) %(refname) ${'0'.repeat(40)}`, 'refs/heads/b*');
    const [few, many] = [updates.split('\n')[0], updates].map((input) => {
      const spy = spyOnGit();
      expect(repo.guard('hook', 'pre-push', { input, env: spy.env })).toMatchObject(refused());
      return spy.calls().length;
    });
    expect(many).toBe(few);
    const { stderr } = run('sh', ['-c', 'ulimit -n 256; git push --all origin'], { cwd: repo.path });
    expect(stderr.match(/refused/g)).toHaveLength(401);
  });

  test('copes with a remote tip that was never fetched', () => {
    const { repo, origin } = published();
    const other = Repo.clone(origin.path);
    other.commit({ code: '' });
    other.git('push', '--quiet');
    repo.commit(broken(A));
    expect(push(repo, '--force')).toMatchObject(refused());
    repo.commit(updated(A));
    expect(push(repo, '--force')).toMatchObject(SILENT);
  });

  test('lets a rewind through, since it publishes nothing new', () => {
    const { repo } = published(broken(A));
    repo.commit(task(A));
    push(repo);
    expect(push(repo, '--force', 'HEAD^:main')).toMatchObject(SILENT);
  });

  test.each([
    ['a valid version', sidecar(A, { progress: [FAKE_TOKEN] })],
    ['a broken one', { [sidecarPath(A)]: `{"progress": ["line\\n${FAKE_TOKEN}"],` }],
    ['a UTF-16 one', { [sidecarPath(A)]: Buffer.from(`\uFEFF["${FAKE_TOKEN}"]`, 'utf16le') }],
    ['a task that is gone again', sidecar(B, { progress: [FAKE_TOKEN] })],
  ])('finds a credential in %s before the tip', (_name, files) => {
    const { repo } = published();
    const leaky = repo.commit(files);
    repo.commit({ ...sidecar(A), [folderPath(B)]: null });
    const result = push(repo);
    expect(result).toMatchObject(refused(`In commit ${leaky.slice(0, 7)}`));
    expect(result.output).not.toContain(FAKE_TOKEN.slice(4));

    // Once it is public, it stops no later push.
    push(repo, '--no-verify');
    repo.commit(updated(A));
    expect(push(repo)).toMatchObject(SILENT);
  });

  test('finds one that only a merge commit holds, and reports one at the tip once', () => {
    const { repo } = published();
    repo.branch('side').commit({ side: '' });
    repo.commitOn('main', { code: '' });
    repo.git('merge', '--no-commit', 'main');
    repo.commit(sidecar(A, { progress: [FAKE_TOKEN] }));
    expect(push(repo, 'side').stderr.match(/\[secret]/g)).toHaveLength(1);
    repo.commit(sidecar(A));
    expect(push(repo, 'side')).toMatchObject(refused('[secret]'));
  });

  test.runIf(POSIX)('needs Node only when a record is involved', () => {
    const { repo } = published();
    repo.branch('feature').commit({ code: '' });
    expect(push(repo, 'feature', withoutNode())).toMatchObject(SILENT);
    repo.commit(updated(A));
    expect(push(repo, 'feature', withoutNode())).toMatchObject(refused('not on this program'));
  });
});

test('pre-push does not blame a branch for a broken sidecar that it merged from main', () => {
  const repo = hooked(task(A));
  publish(repo);
  repo.branch('feature').commit(updated(A));
  repo.git('push', 'origin', 'feature');
  repo.commitOn('main', broken(B));
  repo.git('push', '--no-verify', 'origin', 'main');
  repo.git('merge', '--no-edit', 'main');
  expect(repo.tryGit('push', '--quiet', 'origin', 'feature')).toMatchObject(SILENT);
});

test('pre-push searches an earlier version that is too large to be a sidecar', () => {
  const repo = hooked(task(A));
  publish(repo);
  const push = (text) => {
    repo.commit({ [sidecarPath(A)]: `${'padding '.repeat(40_000)}${text}` });
    repo.commit(updated(A));
    return repo.tryGit('push', '--quiet');
  };
  expect(push('harmless')).toMatchObject(SILENT);
  const result = push(FAKE_TOKEN);
  expect(result).toMatchObject(refused('[secret]'));
  expect(result.output).not.toContain(FAKE_TOKEN);
});

test('a merge is judged outside a sparse checkout too', () => {
  const repo = hooked(task(A));
  repo.branch('other').commit(broken(A));
  repo.git('switch', '--quiet', 'main');
  repo.git('sparse-checkout', 'set', '--sparse-index', 'docs');
  repo.git('merge', '--squash', 'other');
  expect(commit(repo)).toMatchObject(refused());
});
