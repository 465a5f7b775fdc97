// npm run summaries [-- FOLDER]: renders the job summary in four situations, as PNG files. It needs chromium.
// docs/summary.png is a copy of one of them.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { finish, onFeature, started } from '../support/claims.ts';
import { Hub } from '../support/github/hub.ts';
import { mustRun, temporary } from '../support/process.ts';

const STYLE = `body { font: 14px/1.5 sans-serif; color: #1f2328; margin: 16px 24px } a { color: #0969da; text-decoration: none }
  h3, h4 { margin: 20px 0 12px } p, table, ul, details { margin: 0 0 14px } table { border-collapse: collapse }
  td, th { border: 1px solid #d1d9e0; padding: 6px 13px } tr:nth-child(2n) { background: #f6f8fa }
  code { background: #818b981f; border-radius: 6px; padding: 0.2em 0.4em; font-size: 85% }`;

const step = (repo, command, { taskId }, ...text) => repo.guard('task', command, taskId, ...text);

/** Each situation starts with one active task in an approved pull request. */
const SITUATIONS = {
  async finished(repo, task) {
    step(repo, 'note', task, 'Added the form.', 'Added its tests.');
    await finish(repo, task);
  },
  async stale(repo, task) {
    await finish(repo, task);
    repo.write({ 'src/login.ts': 'changed\n', 'src/session.ts': 'new\n' });
  },
  async setback(repo, task) {
    step(repo, 'ask', task, 'Keep the old endpoint?');
    step(repo, 'block', task, 'The staging database is down.');
  },
  async many(repo) {
    for (let number = 2; number <= 30; number++) {
      const task = await started(repo, `Part ${number}`);
      if (number % 11 === 0) step(repo, 'block', task, 'Waiting for access.');
      else if (number % 13 === 0) step(repo, 'ask', task, 'Which format?');
      else if (number % 2) await finish(repo, task);
    }
  },
};

const folder = resolve(process.argv[2] ?? 'summaries');
mkdirSync(folder, { recursive: true });
for (const [name, happen] of Object.entries(SITUATIONS)) {
  const repo = onFeature().write({ 'src/login.ts': 'new\n' });
  const task = await started(repo);
  repo.commit();
  const hub = await Hub.serving(repo);
  hub.approve('reviewer');
  await happen(repo, task);
  repo.commit();
  const page = join(temporary(), 'summary.html');
  writeFileSync(page, `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>${(await hub.run()).summary}`);
  hub.close();

  const offline = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const picture = [`--screenshot=${join(folder, `${name}.png`)}`, '--window-size=800,800', '--hide-scrollbars'];
  mustRun('chromium', [
    '--headless',
    '--disable-gpu',
    ...offline,
    ...sandbox,
    `--user-data-dir=${temporary()}`,
    ...picture,
    page,
  ]);
}
