import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface BundledModule {
  resource?: string;
  modules?: BundledModule[];
}

/** The licence of each package that has code in a bundle. ncc's own list covers one chunk only. */
export function licences(modules: Iterable<BundledModule>): string {
  const folders = [...modules]
    .flatMap((module) => module.modules ?? module)
    .flatMap(({ resource }) => /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(resource ?? '')?.[0] ?? []);
  const notices = folders.map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file
      ? readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim()
      : 'The package has no licence file.';
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(72)}\n\n`);
}
