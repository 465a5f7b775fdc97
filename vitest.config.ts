import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,e2e,property}/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/isolate.ts',
    // Only a guard against a hang. Speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    teardownTimeout: 180_000,
    // Node loads the bundles, as it does for users. jsonc-parser's ES build needs a bundler.
    server: { deps: { external: [/\/dist\/library\//], inline: ['jsonc-parser'] } },
    maxWorkers: '100%',
  },
});
