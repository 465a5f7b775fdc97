import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { TITLES } from '../../src/rules/registry.ts';
import { MANIFEST } from '../support/github/runner.ts';
import { blocks, page, replay, transcriptPattern, workflows } from '../support/manual.ts';
import { POSIX, PROJECT, run } from '../support/process.ts';
import { approved } from '../support/pull.ts';
import { Repo } from '../support/repo.ts';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync(join(PROJECT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

/** A page's sections at one level, by heading. */
const sections = (path, marks) =>
  Object.fromEntries(
    page(path)
      .split(new RegExp(`^${marks} `, 'm'))
      .slice(1)
      .map((text) => [text.slice(0, text.indexOf('\n')), text]),
  );

describe.runIf(POSIX).each(PAGES.filter((path) => page(path).includes('```console')))('%s', (path) => {
  test.each(blocks(page(path), 'console'))('example %# prints what the page shows', (block) => {
    expect(replay(block)).toMatch(transcriptPattern(block));
  });
});

test('each finding has a section, with an example that gives it', () => {
  const shown = Object.entries(sections('docs/findings.md', '###')).filter(([code, text]) =>
    text.includes(`[${code}]\n`),
  );
  expect(shown.map(([code]) => code)).toEqual(Object.keys(TITLES));
});

test("the documented inputs, defaults and outputs are action.yml's, and the action sets those outputs", async () => {
  const { Inputs, Outputs } = sections('docs/action.md', '##');
  const rows = (table) => Array.from(table.matchAll(/^\| `([\w-]+)` \| (?:`(\w+)`)?/gm));
  expect(rows(Inputs).map(([, name, value]) => [name, value])).toEqual(
    Object.entries(MANIFEST.inputs).map(([name, input]) => [name, name === 'github-token' ? undefined : input.default]),
  );
  expect(rows(Outputs).map(([, name]) => name)).toEqual(Object.keys(MANIFEST.outputs));
  const { hub } = await approved();
  expect(Object.keys((await hub.run()).outputs)).toEqual(Object.keys(MANIFEST.outputs));
});

test("the README's workflow is the one that install writes, and the recipes use real inputs", () => {
  const repo = Repo.create();
  repo.guard('install', '--workflow', 'OWNER/continuation-guard@v1');
  expect(repo.read('.github/workflows/continuation-guard.yml')).toBe(workflows()[0]);
  const steps = workflows().flatMap((text) => Object.values(parse(text).jobs).flatMap(({ steps }) => steps));
  expect(Object.keys(MANIFEST.inputs)).toEqual(
    expect.arrayContaining(steps.flatMap((step) => Object.keys(step.with ?? {}))),
  );
});

test.each(PAGES)('the links in %s lead somewhere', (path) => {
  const broken = Array.from(page(path).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)).filter(([, file, anchor]) => {
    const target = file ? join(dirname(path), file) : path;
    if (!existsSync(join(PROJECT, target))) return true;
    return anchor && !new RegExp(`^#+ ${anchor.replaceAll('-', '[ -]')}$`, 'im').test(page(target));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the demo shows the whole loop in under 60 lines', () => {
  const { code, stdout } = run(process.execPath, [join(PROJECT, 'scripts/demo.js')]);
  expect(stdout).toMatch(
    /created.*handoff-requested.*1 of 1 command passed.*did you mean "blockers".*Commit refused.*finished.*CURRENT/s,
  );
  expect(stdout.split('\n').length).toBeLessThan(60);
  expect(code).toBe(0);
});
