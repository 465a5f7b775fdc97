// Builds dist/, or only the bundles that are named, such as `cli`. With --check, it fails if dist/ differs from the build.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import ncc from '@vercel/ncc';
import { generateDtsBundle } from 'dts-bundle-generator';
import { transform } from 'esbuild';
// Loading this module also writes src/generated, which the bundles import.
import { publishedSchema } from './generate.js';
import { licences } from './licences.js';

type Files = Map<string, Buffer>;

// Node starts CommonJS sooner than a module, which matters for a hook.
const BUNDLES = [
  { name: 'cli', entry: 'src/cli/main.ts', esm: false },
  { name: 'action', entry: 'src/action/main.ts', esm: false },
  { name: 'library', entry: 'src/index.ts', esm: true },
];

const named = BUNDLES.filter(({ name }) => process.argv.includes(name));

async function build(): Promise<Files> {
  const files: Files = new Map();
  const add = (path: string, content: string | Buffer): void => void files.set(path, Buffer.from(content));
  for (const { name, entry, esm } of named.length > 0 ? named : BUNDLES) {
    // This governs only the bundler's own wrappers. V8 parses a `function` in brackets once, and an arrow twice.
    const target = esm ? 'es2022' : 'es5';
    const { code, assets, stats } = await ncc(resolve(entry), {
      esm,
      target,
      transpileOnly: true,
      cache: false,
      quiet: true,
    });
    const chunks = Object.entries<{ source: string | Buffer }>({ ...assets, 'index.js': { source: code } });
    for (const [path, { source }] of chunks) {
      if (!path.endsWith('.js')) continue;
      // ncc's own minifier leaves out the chunks that are loaded on demand.
      const minified = await transform(source, { minify: true, legalComments: 'none', target: 'node20' });
      add(`${name}/${path}`, minified.code);
    }
    add(`${name}/licenses.txt`, licences(stats.compilation.modules));
    add(`${name}/package.json`, `{ "type": "${esm ? 'module' : 'commonjs'}" }\n`);
  }
  if (!files.has('library/index.js')) return files;
  const [types = ''] = generateDtsBundle([
    { filePath: 'src/index.ts', output: { noBanner: true, exportReferencedTypes: false } },
  ]);
  add('library/index.d.ts', types);
  add('continuation.schema.json', publishedSchema());
  return files;
}

function committed(): Files {
  const paths = existsSync('dist') ? readdirSync('dist', { recursive: true, encoding: 'utf8' }) : [];
  const found = paths.map((path) => join('dist', path)).filter((path) => statSync(path).isFile());
  return new Map(found.map((path) => [relative('dist', path).replaceAll('\\', '/'), readFileSync(path)]));
}

const fresh = await build();
if (process.argv.includes('--check')) {
  const present = committed();
  const differing = [...new Set([...fresh.keys(), ...present.keys()])].filter(
    (path) => !present.get(path)?.equals(fresh.get(path) ?? Buffer.of()),
  );
  if (differing.length > 0) {
    console.error(`dist/ differs from a fresh build in ${differing.join(', ')}. Run npm run bundle.`);
    process.exitCode = 1;
  }
} else {
  const folders = named.length > 0 ? named.map(({ name }) => join('dist', name)) : ['dist'];
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  for (const [path, content] of fresh) {
    mkdirSync(dirname(join('dist', path)), { recursive: true });
    writeFileSync(join('dist', path), content, { mode: path === 'cli/index.js' ? 0o755 : 0o644 });
  }
}
