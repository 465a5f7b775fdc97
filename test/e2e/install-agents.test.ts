import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sealed } from '../../src/install/agents/skill.ts';
import { AGENTS } from '../support/agents.ts';
import { blocks, page } from '../support/manual.ts';
import { POSIX, run } from '../support/process.ts';
import { documents, sidecarPath } from '../support/records.ts';
import { Folder, Repo, symlink } from '../support/repo.ts';

const CLAUDE = '.claude/settings.json';
const SKILL = '.agents/skills/continuation-guard/SKILL.md';
const TRACE = '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"wep --wep-trace é"}]}]}}';

const install = (repo, ...agents) => repo.guard('install', '--agent', ...(agents.length > 0 ? agents : AGENTS));

test('it adds files that can be committed, changes nothing the second time, and uninstall takes all out', () => {
  const repo = Repo.create({ [CLAUDE]: TRACE, '.gemini/settings.json': '\uFEFF{\r\n\t// Ours\r\n\t"ui": {}\r\n}' });
  const before = repo.state();
  expect(install(repo).stdout).toMatch(/Commit the agents' files.*Codex silently skips/s);
  expect(repo.stage().git('diff', '--cached', '--name-only').split('\n')).toEqual([
    SKILL,
    CLAUDE,
    '.claude/skills/continuation-guard/SKILL.md',
    '.codex/hooks.json',
    '.gemini/settings.json',
    '.github/hooks/continuation-guard.json',
  ]);
  expect(repo.git('diff', '--cached')).not.toContain(repo.path);
  expect(JSON.parse(repo.read(CLAUDE))).toEqual({
    hooks: {
      SessionStart: [{ hooks: [expect.anything()] }],
      Stop: [JSON.parse(TRACE).hooks.Stop[0], expect.anything()],
    },
  });
  expect(install(repo).stdout).toBe('The hooks are already installed. Nothing was changed.\n');

  repo.guard('uninstall');
  const outsideGit = (state) => Object.entries(state).filter(([path]) => !/^\.git\b/.test(path));
  expect(outsideGit(repo.state())).toEqual(outsideGit(before));
});

test('the copy in the Git directory can install an agent', () => {
  const repo = Repo.create();
  repo.guard('install');
  run(process.execPath, ['.git/continuation-guard/package/dist/cli/index.js', 'install', '--agent', 'codex'], {
    cwd: repo.path,
  });
  expect(repo.read(SKILL)).toContain(page('skills/continuation-guard/SKILL.md'));
});

test.each([
  ['{"a": 1,}', ':1:8: JSON allows no trailing comma.'],
  ['// Note\n{"hooks": []}', ':2:11: hooks must be an object.'],
  [Buffer.from('\uFEFF{}', 'utf16le'), ':1:1: The file is UTF-16'],
])('settings that cannot be used are refused by name, and nothing changes: %#', (content, message) => {
  const repo = Repo.create({ '.gemini/settings.json': content });
  const before = repo.state();
  expect(install(repo)).toMatchObject({ code: 2, stderr: expect.stringContaining(`.gemini/settings.json${message}`) });
  expect(repo.state()).toEqual(before);
  expect(repo.guard('uninstall').code).toBe(0);
});

test('a draft that a killed install left beside the files is removed', () => {
  const draft = `.${randomUUID()}.tmp`;
  const repo = Repo.create().write({ [`.codex/${draft}`]: '', [SKILL.replace('SKILL.md', draft)]: '' });
  install(repo, 'codex');
  expect(repo.git('ls-files', '--others').split('\n')).toEqual([SKILL, '.codex/hooks.json']);
});

test('an unknown client is refused with the known ones', () => {
  expect(install(Repo.create(), 'cursor')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(AGENTS.join(', ')),
  });
});

test('an older skill is replaced, even with CRLF, and an edited one is kept', () => {
  const repo = Repo.create({ [SKILL]: sealed('Older\n').replaceAll('\n', '\r\n') });
  install(repo, 'codex');
  expect(repo.read(SKILL)).toContain('task verify');

  const edited = repo.read(SKILL).replace('## Task records', '## Our tasks');
  expect(install(repo.write({ [SKILL]: edited }), 'codex').stdout).toContain('Kept the skill');
  expect(repo.guard('uninstall').stdout).toContain('Kept the skill');
  expect(repo.read(SKILL)).toBe(edited);
});

describe.runIf(POSIX)('symlinks', () => {
  test("one client's skills may be a link to another's", () => {
    const repo = Repo.create({ '.agents/skills/own/SKILL.md': '', '.claude/skills': symlink('../.agents/skills') });
    expect(install(repo).stdout.match(/Wrote the skill.*/g)).toEqual([`Wrote the skill to ${SKILL}`]);
    repo.guard('uninstall');
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test("one client's settings may not be a link to another's", () => {
    const repo = Repo.create({ [CLAUDE]: '{}', '.codex/hooks.json': symlink(`../${CLAUDE}`) });
    expect(install(repo, 'codex')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`and ${CLAUDE} one file`),
    });
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('one that leaves the working tree, or leads nowhere, is not followed', () => {
    const outside = new Folder();
    for (const target of [outside.path, outside.at('missing'), '.git']) {
      const { code, stderr } = install(Repo.create({ '.claude': symlink(target) }));
      expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(`A symlink takes ${CLAUDE} out`) });
    }
    expect(existsSync(outside.at('settings.json'))).toBe(false);
  });
});

test('the skill is short, is the text that the docs give, and names only commands that exist', () => {
  const skill = page('skills/continuation-guard/SKILL.md');
  expect(sealed(skill).split('\n').length).toBeLessThan(60);
  expect(skill.replace(/^---\nname: continuation-guard\ndescription: .+\n---\n\n/, '')).toBe(
    blocks(page('docs/agents.md'), 'markdown')[0],
  );
  const help = new Folder().guard('task', '--help').stdout;
  for (const [, name] of skill.matchAll(/`task ([a-z]+)/g)) expect(help).toContain(`\n  ${name} `);
});

test('the example record is valid, and claims nothing', () => {
  const folder = 'TASK-001-example';
  const repo = Repo.create().write({ ...documents(folder), [sidecarPath(folder)]: page('docs/example.json') });
  expect(repo.check()).toMatchObject({ ok: true, sidecars: [{ status: 'valid', executionState: 'planned' }] });
  expect(JSON.parse(page('docs/example.json')).latestExecution).toMatchObject({
    progress: [],
    validationSummary: { required: [] },
  });
});
