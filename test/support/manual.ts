import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLI, ENV, PROJECT, run } from './process.ts';
import { documents, sidecarPath } from './records.ts';
import { executable, Folder, Repo } from './repo.ts';

export const page = (path) => readFileSync(join(PROJECT, path), 'utf8');

/** The text of a page's code blocks in one language. */
export const blocks = (text, language) =>
  Array.from(text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms')), ([, block]) => block);

/** The workflows that the docs tell users to paste. */
export const workflows = () => ['README.md', 'docs/required-status.md'].flatMap((path) => blocks(page(path), 'yaml'));

/** Matches the transcript that a block shows, in which "…" stands for what differs between runs. */
export const transcriptPattern = (block) =>
  new RegExp(`^${block.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('…', '\\S+')}$`);

/** Types a `console` block's commands into a shell, in the repository that the docs assume, and gives the transcript. */
export function replay(block) {
  const SIDECAR = sidecarPath('TASK-001-login');
  const repo = Repo.create({ ...documents('TASK-001-login'), [SIDECAR]: page('test/fixtures/manual-sidecar.json') });
  const bin = new Folder().write({
    'continuation-guard': executable(`#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`),
  });
  const env = { SIDECAR, PATH: bin.path + delimiter + ENV.PATH };
  return block
    .match(/^\$ .*/gm)
    .map((line) => `${line}\n${run('sh', ['-c', `exec 2>&1; ${line.slice(2)}`], { cwd: repo.path, env }).stdout}`)
    .join('');
}
