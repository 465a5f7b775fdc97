import type { CheckOptions } from '../check.js';
import { meanwhile } from '../git/meanwhile.js';
import { withRepository } from '../git/repository.js';
import { sarif } from '../report/sarif.js';
import { checkLines } from '../report/text.js';
import { type ExitCode, print, printJson, styleFor } from './terminal.js';
import { VERSION } from './version.js';

export function run(options: CheckOptions & { format: 'text' | 'json' | 'sarif' }): Promise<ExitCode> {
  const loading = meanwhile(() => import('../check.js'));
  return withRepository(undefined, async (repo) => {
    const report = await (await loading).checkRepository(repo, options, options.format === 'json');
    if (options.format === 'text') print(checkLines(report, styleFor(repo.location.top)));
    else printJson(options.format === 'json' ? report : sarif(report.findings, VERSION));
    return report.ok ? 0 : 1;
  });
}
