import { describe, expect, test } from 'vitest';
import { CLI, POSIX } from '../support/process.ts';
import { documents, sha256, task } from '../support/records.ts';
import { executable, Repo, symlink } from '../support/repo.ts';
import { briefIn, expectRefused, FOLDER, must, runIn, SIDECAR, started } from '../support/tasks.ts';

const codeDigest = (repo, ...args) => repo.guard('digest', 'TASK-001', '--json', ...args).json.codeDigest;
const declare = (block) => ({ [`${FOLDER}/task.md`]: `# Task\n## Validation\n${block}` });
const addSubmodule = (repo, path) =>
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', Repo.create({ a: '' }).path, path);

describe.runIf(POSIX)('the code digest', () => {
  test('has the value that docs/tasks.md gives, before and after a commit', () => {
    const repo = Repo.create().write({ ...task('TASK-001'), 'a.txt': 'a\n', 'bin/run': executable('') });
    const listing = [
      '100644 78981922613b2afb6025042ff6bd878ac1994e85\ta.txt',
      '100755 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391\tbin/run',
    ];
    const expected = sha256(`${listing.join('\0')}\0`);
    const before = repo.state();
    expect(codeDigest(repo)).toBe(expected);
    expect(repo.state()).toEqual(before);
    expect(codeDigest(repo, '--ref', repo.commit())).toBe(expected);
  });

  test('counts what Git would commit: no CRLF, no blocked new file and no hidden edit', () => {
    const repo = Repo.create({
      ...documents('TASK-001'),
      '.gitattributes': '* text=auto\n',
      '.wep/policy.json': '{"blockedReadPatterns":["*.pem"]}',
      a: 'a\n',
      hidden: '',
      link: symlink('a'),
    });
    repo.git('update-index', '--assume-unchanged', 'hidden');
    repo.write({ a: 'a\r\n', 'new.pem': 'key', hidden: 'edit', ...task('TASK-002') });
    repo.write({ 'meant.pem': 'key' }).git('add', '--intent-to-add', 'meant.pem');
    expect(codeDigest(repo)).toBe(codeDigest(repo, '--ref', 'HEAD'));
  });

  test('comes with a word about a broken sidecar', () => {
    expect(
      Repo.create(task('TASK-001-login'))
        .write({ [SIDECAR]: '{}' })
        .guard('digest', 'TASK-001'),
    ).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('reviewContentDigest counts it'),
    });
  });
});

describe.runIf(POSIX)('verify', () => {
  test('runs each required command at the root, carries on after a failure, and stores no output', () => {
    const repo = started(['exit 3', 'cat code', 'exit 1 # optional']);
    const result = repo.guard('task', 'verify', '1', '--json', { cwd: repo.at(FOLDER) });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('one\n'), json: { validation: 'failed' } });
    expect(runIn(repo).validationSummary).toEqual({
      contractDigest: sha256('continuation-guard/1\0exit 3\0cat code\0'),
      codeReviewContentDigest: codeDigest(repo),
      required: [
        { command: 'exit 3', status: 'failed' },
        { command: 'cat code', status: 'passed' },
      ],
      status: 'incomplete',
    });
    expectRefused(repo, ['finish', '1'], 'validation is failed');
  });

  test('holds for the code that it ran on, and can be renewed for free', () => {
    const repo = started(['true']);
    expectRefused(repo, ['finish', '1'], 'not-run');
    expect(must(repo.write({ added: '' }), 'verify', '1').stderr).toMatch(/Untracked.*added/);
    repo.commit({ [`${FOLDER}/review-checklist.md`]: '- [x] done' });
    expect(briefIn(repo).validation).toBe('current');
    expectRefused(repo.write({ code: 'two' }), ['finish', '1'], 'stale');
    must(repo, 'verify', '1');
    must(repo, 'finish', '1');
    expect(briefIn(repo.write({ code: 'three' })).validation).toBe('stale');
    must(repo, 'verify', '1');
    expect([briefIn(repo).validation, runIn(repo).attempts.consumed]).toEqual(['current', 1]);
  });

  test('takes no command from the record, and holds no lock', () => {
    const repo = started([`'${process.execPath}' '${CLI}' task note 1 meanwhile`]);
    repo.write({
      [SIDECAR]: repo
        .read(SIDECAR)
        .replace('"required": []', '"required": [{"command":"touch ran","status":"not-run"}]'),
    });
    must(repo, 'verify', '1');
    expect([runIn(repo).progress, repo.state().ran]).toEqual([['meanwhile'], undefined]);
  });

  test.each([
    ['the code changes', 'echo two >code; touch made', 'code and made'],
    ['a command fails and leaves a file', 'touch shot.png; false', '1 command failed, and the code changed'],
    ['the command is interrupted', 'kill -TERM $$', 'interrupted'],
    ['the tool is interrupted', 'kill -INT $PPID; exec sleep 60', 'interrupted'],
  ])('records nothing if %s', (_name, command, cause) => {
    expectRefused(started([command]), ['verify', '1'], cause);
  });

  test('records nothing if the commands change meanwhile', () => {
    const repo = started([`echo >${FOLDER}/task.md`]);
    expect(repo.guard('task', 'verify', '1')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('task.md changed'),
    });
    expect(runIn(repo).validationSummary.required).toEqual([]);
  });

  test('refuses, by name, where the disk is not what Git would commit', () => {
    const files = { '.wep/policy.json': '{"blockedReadPatterns":["*.pem"]}', 'k.pem': '', assumed: '', skipped: '' };
    const repo = Repo.create(files);
    addSubmodule(repo, 'lib');
    started(['true'], repo);
    repo.git('update-index', '--assume-unchanged', 'assumed');
    repo.git('update-index', '--skip-worktree', 'skipped');
    must(repo, 'verify', '1');
    for (const path of ['lib/a', 'assumed', 'skipped', 'k.pem']) {
      repo.write({ [path]: 'edit' });
      for (const name of ['verify', 'finish']) expectRefused(repo, [name, '1'], path.replace('/a', ''));
      expect(briefIn(repo).validation).toBe('unchecked');
      repo.write({ [path]: '' });
    }
  });

  test.each(
    Object.entries({
      "a new file that the submodule's settings hide": (lib) => {
        lib.write({ added: '' }).git('config', 'status.showUntrackedFiles', 'no');
      },
      'an edit behind a mark': (lib) => lib.write({ a: 'edit' }).git('update-index', '--assume-unchanged', 'a'),
      'an edit in an inner submodule that is ignored': (lib) => {
        lib.write({ 'inner/a': 'edit' }).git('config', 'submodule.inner.ignore', 'all');
      },
      'files where the submodule is not checked out': (lib) => lib.write({ '.git': null }),
      'such files in a folder that is ignored': (lib) => lib.write({ '.git': null, '../.git/info/exclude': 'lib/' }),
    }),
  )('refuses %s', (_name, spoil) => {
    const repo = Repo.create({ code: '' });
    const lib = new Repo(repo.at('lib'));
    addSubmodule(repo, 'lib');
    addSubmodule(lib, 'inner');
    lib.commit();
    must(started(['true'], repo), 'verify', '1');
    const reviewed = repo.commit();
    spoil(lib);
    expectRefused(repo, ['verify', '1'], 'uncommitted work in the submodule lib.');
    expect(briefIn(repo).validation).toBe('unchecked');
    expect(repo.guard('current', reviewed).code).toBe(1);
  });

  test('accepts an ignored file in a submodule that is not checked out', () => {
    const repo = Repo.create({ '.gitignore': '.DS_Store\n' });
    addSubmodule(repo, 'lib');
    started(['true'], repo).git('submodule', 'deinit', '--quiet', 'lib');
    expect(must(repo.write({ 'lib/.DS_Store': '' }), 'verify', '1').stdout).toContain('1 of 1 command passed');
  });

  test("does not take another agent's worktree for a submodule", () => {
    const repo = started(['true']);
    repo.git('worktree', 'add', '--quiet', 'other');
    expectRefused(repo.write({ 'other/code': 'two' }), ['verify', '1'], 'Have Git ignore it');
  });

  test('refuses a deletion behind a mark, and says what a sparse checkout or the policy kept from it', () => {
    const files = { '.wep/policy.json': '{"blockedReadPatterns":["*.pem"]}', 'tests/a': '' };
    const repo = started(['true'], Repo.create(files));
    repo.git('update-index', '--skip-worktree', 'tests/a');
    expectRefused(repo.write({ tests: null }), ['verify', '1'], 'hides an edit to tests/a');
    repo.git('sparse-checkout', 'set', '.wep');
    expect(must(repo.write({ 'new.pem': '' }), 'verify', '1').stderr).toMatch(
      /cover new\.pem.*not see 1 tracked file/s,
    );

    repo.write({ 'new.pem': null }).git('commit', '--quiet', '--all', '--message=verified');
    repo.git('sparse-checkout', 'set', 'tests');
    for (const args of [
      ['start', '1'],
      ['create', 'Other'],
    ]) {
      expect(repo.guard('task', ...args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('sparse-checkout add'),
      });
    }
  });

  test('a command with a password still passes in the history after task.md has added to it', () => {
    const command = 'DATABASE_URL=postgres://app:s3cr3tPw9@localhost/test true';
    const repo = started([command]);
    for (const name of ['verify', 'finish', 'start']) must(repo, name, '1');
    must(repo.write(declare(`\`\`\`\n${command} --ci\n\`\`\`\n`)), 'verify', '1');
    expect(repo.check().findings).toEqual([]);
    expect(repo.write(declare('')).check().findings).toContainEqual(expect.objectContaining({ code: 'secret' }));
  });

  test('without a folder for temporary files, verify names the cause and the briefing is still given', () => {
    const repo = started(['true']);
    must(repo, 'verify', '1');
    const env = { TMPDIR: repo.at('absent') };
    expectRefused(repo, ['verify', '1', { env }], 'Check TMPDIR', 2);
    expect(must(repo, 'brief', '1', '--json', { env }).json.tasks[0].validation).toBe('unchecked');
  });

  test('finish says so if task.md requires nothing', () => {
    expect(must(started(), 'finish', '1').stderr).toContain('No test is recorded');
  });

  test('records that none applies, and names a fence that is not closed', () => {
    const repo = started().write(declare('```\ntrue\n'));
    for (const name of ['verify', 'finish'])
      expectRefused(repo, [name, '1'], 'task.md cannot be read. The fence on line 3');
    must(repo.write(declare('```\nno-runtime-validation: only docs\n```\n')), 'finish', '1');
    expect(runIn(repo).validationSummary).toMatchObject({ status: 'not-applicable-to-runtime', reason: 'only docs' });
  });
});
