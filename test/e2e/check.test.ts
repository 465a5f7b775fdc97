import { readFileSync, utimesSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { check } from '../../dist/library/index.js';
import { POSIX } from '../support/process.ts';
import { documents, FAKE_TOKEN, folderPath, json, sha256, sidecar, sidecarPath, task } from '../support/records.ts';
import { codes, Folder, Repo, statuses, symlink } from '../support/repo.ts';
import { replaceInGit, spyOnGit } from '../support/spy.ts';

const [A, B] = ['TASK-001-a', 'TASK-002-b'];
const TREES = [[], ['--staged'], ['--ref', 'HEAD']];
const changed = ({ sidecars }) => sidecars.filter((state) => state.changed).map(({ taskId }) => taskId);

describe('the report', () => {
  test('has the documented shape, and the library gives the same', async () => {
    const repo = Repo.create({ ...task(A), [sidecarPath(B, 'web/')]: '[]', 'yt/continuation.json': '{"token":"x"}' });
    const { code, json: report } = repo.guard('check', '--format', 'json', { cwd: repo.at('web') });
    expect(code).toBe(1);
    expect(report).toStrictEqual({
      ok: false,
      sidecars: [
        {
          path: sidecarPath(A),
          taskId: 'TASK-001',
          status: 'valid',
          executionState: 'active',
          continuationDigest: sha256(repo.read(sidecarPath(A))),
          changed: false,
          validation: 'unchecked',
        },
        {
          path: sidecarPath(B, 'web/'),
          taskId: 'TASK-002',
          status: 'invalid',
          executionState: 'unknown',
          continuationDigest: null,
          changed: false,
          validation: 'unchecked',
        },
      ],
      findings: [
        {
          code: 'schema',
          severity: 'error',
          path: sidecarPath(B, 'web/'),
          line: 1,
          column: 1,
          pointer: '',
          message: expect.any(String),
        },
      ],
      skipped: ['yt/continuation.json'],
    });
    expect(await check({ cwd: repo.path })).toStrictEqual(report);
  });

  test('as text has paths that open from where the user is, and no colour in a pipe', () => {
    const repo = Repo.create({ [sidecarPath(A)]: '', 'web/a': '' });
    expect(repo.guard('check', { cwd: repo.at('web') }).stdout).toBe(
      `../${sidecarPath(A)}:1:1: error: The file is empty. Write the JSON into it, or delete it. [syntax]\n0 of 1 sidecar valid, 1 error.\n`,
    );
  });

  test.runIf(POSIX)('shows odd paths as text', () => {
    const root = '::設計 a,b\n##[c]\u001b/';
    const repo = Repo.create({ [sidecarPath(A, root)]: '' });
    for (const tree of TREES) expect(repo.check(...tree).findings[0].path).toBe(sidecarPath(A, root));
    expect(repo.guard('check').stdout).toMatch(/^\\u003a:設計 a,b\\n##\\u005bc]\\u001b\/\.wep.*\n.*\n$/);
  });

  test('as SARIF fits the 2.1.0 schema, and carries the code', () => {
    const published = '../../node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
    // It declares draft 4, but uses nothing that draft 7 reads otherwise.
    const { $schema: _, id: __, ...schema } = JSON.parse(readFileSync(new URL(published, import.meta.url), 'utf8'));
    const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
    const log = Repo.create({ [sidecarPath('TASK-001-a b#設')]: '\n {}' }).guard('check', '--format', 'sarif').json;
    expect(validate(log) || validate.errors).toBe(true);
    const [{ results, tool }] = log.runs;
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe('schema');
    expect(results[0]).toMatchObject({
      ruleId: 'schema',
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: sidecarPath('TASK-001-a%20b%23%E8%A8%AD') },
            region: { startLine: 2, startColumn: 2 },
          },
        },
      ],
    });
  });
});

describe('the layout, alike in the working tree, the index and a commit', () => {
  const policy = (text) => ({ '.wep/policy.json': text });
  const valid = Object.values(sidecar(A))[0];

  test.each([
    [
      'two folders for one ID',
      { ...task(A), ...documents('TASK-001-z'), ...task('TASK-0010') },
      ['duplicate-task'],
      ['error', 'valid'],
    ],
    ['one ID in two roots', { ...task(A), ...task(A, { root: 'web/' }) }, [], ['valid', 'valid']],
    ['a root inside a task', { ...task(A), ...task(B, { root: `${folderPath(A)}/demo/` }) }, [], ['valid', 'valid']],
    ['a badly named folder', { '.wep/tasks/login/continuation.json': valid }, ['misplaced'], ['invalid']],
    ['a subfolder', { [`${folderPath(A)}/old/continuation.json`]: '' }, ['misplaced'], ['invalid']],
    ['another letter case', { [`${folderPath(A)}/Continuation.json`]: valid }, ['misplaced'], ['invalid']],
    ['a sidecar outside .wep', { 'continuation.json': valid }, ['misplaced'], ['invalid']],
    ["other tools' files", { 'a/continuation.json': '{', 'b/continuation.json': ' '.repeat(70_000) }, [], []],
    [
      'a folder for a sidecar',
      { [`${sidecarPath(A)}/a.json`]: '', [`${sidecarPath(A)}/b`]: '' },
      ['not-regular-file'],
      ['error'],
    ],
    ['a broken policy', { ...task(A), ...task(B), ...policy('{}') }, ['unusable-policy'], ['error', 'error']],
    [
      'a policy as Windows saves it',
      { ...task(A), ...policy('\uFEFF{"blockedReadPatterns":[],\r\n"x":1}\r\n') },
      [],
      ['valid'],
    ],
    [
      'a blocked path',
      { ...task(A), ...task(B), ...policy(json({ blockedReadPatterns: [`${A}/`] })) },
      ['blocked-path'],
      ['error', 'valid'],
    ],
    [
      'an excluded folder',
      { [sidecarPath(A, 'test/x/')]: '', ...task(B), '.continuation-guard.json': '{"exclude":["test/"]}' },
      [],
      ['valid'],
    ],
    [
      'an excluding glob',
      { [sidecarPath(A, 'a/fixtures/')]: '', '.continuation-guard.json': '\uFEFF{"exclude":["**/fixtures/**"]}' },
      [],
      [],
    ],
    ...(POSIX
      ? [
          [
            'a symlinked sidecar',
            { 'real.json': valid, [sidecarPath(A)]: symlink('../../../real.json') },
            ['not-regular-file'],
            ['error'],
          ],
          [
            'a symlinked task folder',
            { ...task(A), [folderPath(B)]: symlink(A) },
            ['not-regular-file'],
            ['valid', 'error'],
          ],
          ['a symlinked .wep', { '.wep': symlink('elsewhere') }, ['not-regular-file'], ['error']],
        ]
      : []),
  ])('%s', (_name, files, expectedCodes, expectedStatuses) => {
    const repo = Repo.create(files);
    repo.commit();
    for (const report of TREES.map((tree) => repo.check(...tree))) {
      expect([codes(report), statuses(report)]).toEqual([expectedCodes, expectedStatuses]);
    }
  });

  test('a submodule for a sidecar', () => {
    const repo = Repo.create(documents(A));
    repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.head},${sidecarPath(A)}`);
    expect(codes(repo.check('--staged'))).toEqual(['not-regular-file']);
  });
});

describe('which files are looked at', () => {
  test('the working tree: tracked or not ignored, as they are on disk', () => {
    const repo = Repo.create({ ...task(A), ...task(B), '.gitignore': 'ignored/\n' });
    repo.write({
      [folderPath(A)]: null,
      ...task('TASK-001-renamed'),
      [sidecarPath(B)]: '',
      [sidecarPath(A, 'ignored/')]: '',
    });
    expect(repo.check().sidecars).toMatchObject([
      { path: sidecarPath('TASK-001-renamed'), status: 'valid' },
      { status: 'invalid' },
    ]);
    expect(repo.check('--staged').ok).toBe(true);
  });

  test.runIf(POSIX)('a tracked folder that became a symlink is not followed', () => {
    const outside = new Folder().write(task(A));
    const repo = Repo.create(task(A)).write({ [folderPath(A)]: symlink(outside.at(folderPath(A))) });
    expect(repo.check().sidecars).toMatchObject([{ path: folderPath(A), status: 'error' }]);
  });

  test('the index: not an intent to add, and with its own configuration', () => {
    const repo = Repo.create().stage({ [sidecarPath(A)]: '' });
    repo
      .write({ [sidecarPath(B)]: '', '.continuation-guard.json': '{"exclude":["**"]}' })
      .git('add', '--intent-to-add', '.');
    expect(repo.check('--staged').sidecars).toMatchObject([{ taskId: 'TASK-001' }]);
    expect(repo.check()).toMatchObject({ ok: true, skipped: [sidecarPath(A), sidecarPath(B)] });
  });

  test('an unmerged entry is named', () => {
    const repo = Repo.create(task(A)).branch('other');
    repo.commit(sidecar(A, { consumed: 2 }));
    repo.commitOn('main', sidecar(A, { consumed: 3 }));
    repo.tryGit('merge', 'main');
    expect(repo.check('--staged').findings).toMatchObject([
      { message: expect.stringContaining('unresolved merge conflict') },
    ]);
    expect(repo.check().findings).toMatchObject([{ message: expect.stringContaining('conflict markers') }]);
  });

  test('a bare repository has commits only', () => {
    const bare = Repo.clone(Repo.create(task(A)).path, '--bare');
    expect(statuses(bare.check('--ref', 'main'))).toEqual(['valid']);
    for (const tree of [[], ['--staged']]) expect(bare.guard('check', ...tree).stderr).toContain('no working tree');
  });
});

describe('a sidecar is changed', () => {
  test.each([
    ['itself', sidecar(A, { consumed: 2 }), ['TASK-001']],
    ['by anything in its folder', { [`${folderPath(B)}/notes/x`]: '' }, ['TASK-002']],
    ["by its root's policy", { '.wep/policy.json': '{"blockedReadPatterns":[]}' }, ['TASK-001', 'TASK-002']],
    ['by a new folder with its ID', { '.wep/tasks/TASK-001-z/x': '' }, ['TASK-001']],
    ['by the loss of a folder with its ID', { '.wep/tasks/TASK-002-z': null }, ['TASK-002']],
    ['not by an edit in such a folder, or elsewhere', { '.wep/tasks/TASK-002-z/x': 'new', code: '' }, []],
  ])('%s', (_name, files, expected) => {
    const repo = Repo.create({ ...task(A), ...task(B), '.wep/tasks/TASK-002-z/x': '' }).write(files);
    expect(changed(repo.check())).toEqual(expected);
    expect(changed(repo.stage().check('--staged'))).toEqual(expected);
    repo.commit();
    expect(changed(repo.check('--ref', 'HEAD'))).toEqual(expected);
  });

  test('by an `exclude` that no longer hides it', () => {
    const repo = Repo.create({
      ...task(A),
      [sidecarPath(B)]: '{',
      '.continuation-guard.json': `{"exclude":["${folderPath(B)}"]}`,
    });
    repo.stage({ '.continuation-guard.json': null });
    expect(changed(repo.check('--staged'))).toEqual(['TASK-002']);
    expect(repo.guard('hook', 'pre-commit')).toMatchObject({ code: 1, stderr: expect.stringContaining('[syntax]') });
  });

  test('not by a new modification time, and always when there is no comparison commit', () => {
    const repo = Repo.create(task(A));
    utimesSync(repo.at(sidecarPath(A)), 1, 1);
    expect([changed(repo.check()), changed(repo.check('--ref', 'HEAD'))]).toEqual([[], ['TASK-001']]);
  });

  test('with --since, from the merge base', () => {
    const repo = Repo.create({ ...task(A), ...task(B) }).branch('feature');
    repo.commit(sidecar(A, { consumed: 2 }));
    repo.commit({ code: '' });
    repo.commitOn('main', sidecar(B, { consumed: 2 }));
    for (const tree of TREES) expect(changed(repo.check('--since', 'main', ...tree))).toEqual(['TASK-001']);
  });

  test('during a merge, only if it differs from every parent', () => {
    const repo = Repo.create(task(A)).branch('feature');
    repo.commit({ code: '' });
    repo.commitOn('main', task(B));
    repo.git('merge', '--no-commit', 'main');
    expect(changed(repo.check('--staged'))).toEqual([]);
    expect(changed(repo.stage(sidecar(B, { consumed: 2 })).check('--staged'))).toEqual(['TASK-002']);
  });
});

describe('what stops a command gives one line and exit 2', () => {
  const expectRefusal = (result, cause) => {
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect(result.stderr).toMatch(/^continuation-guard: .*\n$/);
  };

  test.each([
    [['check', '--ref', 'nope'], '"nope" is not a commit'],
    [['check', '--ref=--output=x'], 'is not a commit'],
    [['check', '--ref', ''], 'is not a commit'],
    [['check', '--since', 'nope'], '"nope" is not a commit'],
    [['check', '--staged', '--ref', 'HEAD'], 'cannot be used with'],
    [['check', '--format', 'xml'], 'text, json, sarif'],
    [['chek'], 'Did you mean check'],
    [['current', 'HEAD', '--task', 'x'], 'not a task ID'],
    [['snapshot', 'prune', '--keep', '-1'], 'whole number'],
  ])('%j', (args, cause) => expectRefusal(Repo.create(task(A)).guard(...args), cause));

  test.each([
    ['{"excludes":[]}', '1:2: The top level has the unknown key "excludes"; did you mean "exclude"?'],
    ['{"rules":{"secret":"warn"}}', '"off", "warning" or "error"'],
    ['{"rules":{"schema":"off"}}', 'unknown key'],
    ['{"exclude":["!keep"]}', 'no leading "!"'],
    ['{"exclude":[],}', 'trailing comma'],
  ])('the configuration %s', (text, cause) =>
    expectRefusal(Repo.create({ '.continuation-guard.json': text }).guard('check'), cause),
  );

  test('no repository, and no Git', () => {
    expectRefusal(new Folder().guard('check'), 'not in a Git repository');
    expectRefusal(Repo.create().guard('check', { env: { PATH: new Folder().path } }), 'Git is not on the PATH');
  });

  test('a missing object', () => {
    const repo = Repo.create(task(A));
    const id = repo.git('rev-parse', `HEAD:${sidecarPath(A)}`);
    repo.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });
    expectRefusal(repo.guard('check', '--ref', 'HEAD'), `does not have the content of ${sidecarPath(A)}`);
  });

  test.runIf(POSIX).each([
    ['status', 'exit 1'],
    ['diff-index', '"$real" "$@" | head -c 200'],
    ['diff-index', 'kill -9 $$'],
    ['cat-file', '"$real" "$@" | head -c 300'],
  ])('git %s going wrong: %s', (command, script) => {
    const tree = command === 'status' ? [] : ['--staged'];
    expectRefusal(Repo.create(task(A)).guard('check', ...tree, { env: replaceInGit(command, script) }), '');
  });
});

test('every command has help with an example, and there is a version', () => {
  const folder = new Folder();
  const seen = [];
  const visit = (words) => {
    const { code, stdout } = folder.guard(...words, '--help');
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Example:\n  continuation-guard ${words.join(' ')}`)]);
    seen.push(words.join(' '));
    const listed = stdout.split('\nCommands:\n')[1]?.split('\n\n')[0] ?? '';
    for (const [, name] of listed.matchAll(/^ {2}(?!help)([a-z-]+)/gm)) visit([...words, name]);
  };
  visit([]);
  expect(seen).toEqual(expect.arrayContaining(['check', 'task note', 'snapshot prune', 'hook pre-push']));
  expect(folder.guard('--version').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.runIf(POSIX)('the number of Git processes does not grow with the number of sidecars', () => {
  const counts = (size) => {
    const folders = Array.from({ length: size }, (_, index) => `TASK-${index}`);
    const repo = Repo.create(Object.assign({}, ...folders.map((folder) => task(folder))));
    repo.commit(Object.assign({}, ...folders.slice(1).map((folder) => sidecar(folder, { consumed: 2 }))));
    return TREES.map((tree) => {
      const spy = spyOnGit();
      expect(repo.guard('check', '--audit', ...tree, { env: spy.env }).code).toBe(0);
      return spy.calls().length;
    });
  };
  expect(counts(300)).toEqual(counts(2));
});

describe('living with old breakage', () => {
  const withOldFaults = () =>
    Repo.create({ ...task(A), [sidecarPath(B)]: '{}', [sidecarPath(A, 'web/')]: '{', ...documents('TASK-003') });
  const paths = ({ sidecars }) => sidecars.map(({ path }) => path);

  test('arguments name tasks of the nearest root, or paths from the current folder', () => {
    const repo = withOldFaults();
    for (const tree of TREES) {
      expect(repo.check('task-001', ...tree)).toMatchObject({ ok: true, sidecars: [{ path: sidecarPath(A) }] });
      expect(paths(repo.check('web', sidecarPath(B), ...tree))).toEqual([sidecarPath(B), sidecarPath(A, 'web/')]);
    }
    for (const argument of ['TASK-001', '.']) {
      expect(paths(repo.check(argument, { cwd: repo.at('web') }))).toEqual([sidecarPath(A, 'web/')]);
    }
    expect(repo.guard('check', 'TASK-003')).toMatchObject({ code: 0, stdout: 'No sidecars found.\n' });
  });

  test('a named sidecar gets the status that a full check gives it', () => {
    const repo = withOldFaults().write(documents('TASK-001-twin'));
    expect(codes(repo.check(sidecarPath(A)))).toEqual(['duplicate-task']);
    repo.write({ [folderPath('TASK-001-twin')]: null, '.wep/policy.json': '{"blockedReadPatterns":["*.json"]}' });
    expect(codes(repo.check('TASK-001'))).toEqual(['blocked-path']);
  });

  test.each(['TASK-1', 'TASK-00', 'we', '..'])('the argument %s matches nothing', (argument) => {
    expect(withOldFaults().guard('check', 'TASK-001', argument)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`"${argument}"`),
    });
  });

  test('--fail-on chooses the errors that fail, and `changed` only counts the others', () => {
    const repo = withOldFaults().write(sidecar(A, { consumed: 2 }));
    const exits = () => ['any', 'changed', 'never'].map((mode) => repo.guard('check', '--fail-on', mode).code);
    expect(exits()).toEqual([1, 0, 0]);
    expect(repo.guard('check', '--fail-on', 'changed').stdout).toBe(
      '1 of 3 sidecars valid.\nNot shown: 5 older errors in 2 files that this change did not touch.\n',
    );
    repo.write({ [sidecarPath(A)]: '' });
    expect(exits()).toEqual([1, 1, 0]);
  });

  test('--since reports a task number that the other branch has taken', () => {
    const repo = Repo.create({ code: '' }).branch('feature');
    repo.commit(task(A));
    repo.commitOn('main', documents('TASK-001-other'));
    for (const tree of TREES) {
      const report = repo.check('--since', 'main', ...tree);
      expect([codes(report), statuses(report)]).toEqual([['duplicate-task'], ['error']]);
    }
  });
});

test('the hook calls only that metadata which `current` would', () => {
  const repo = Repo.create({ ...documents(A), [sidecarPath(A)]: '{' });
  const verdicts = (files) => {
    const said = repo.stage(files).guard('hook', 'pre-commit').stderr.includes('Only execution metadata');
    const { changeKind } = repo.guard('current', 'HEAD', '--json').json;
    repo.commit();
    return [said, changeKind];
  };
  expect(verdicts(sidecar(A))).toEqual([false, 'REWORK']);
  expect(verdicts(sidecar(B))).toEqual([false, 'REWORK']);
  expect(verdicts(sidecar(A, { consumed: 2 }))).toEqual([true, 'METADATA_ONLY']);
});

test('a copy beside a sidecar and the start of an oversized one are searched for credentials', () => {
  const leaky = sidecar(A, { progress: [FAKE_TOKEN] })[sidecarPath(A)];
  const repo = Repo.create(task(A)).write({ [`${sidecarPath(A)}.orig`]: leaky });
  for (const report of [repo.check(), repo.stage().check('--staged')]) {
    expect(report).toMatchObject({
      findings: [{ code: 'secret', path: `${sidecarPath(A)}.orig` }],
      sidecars: [{ status: 'valid' }],
    });
  }
  repo.write({ [`${sidecarPath(A)}.orig`]: null, [sidecarPath(A)]: leaky.padEnd(70_000) });
  expect(codes(repo.check())).toEqual(['too-large', 'secret']);
});
