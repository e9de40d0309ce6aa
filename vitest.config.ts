import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,web,test,bench}/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Real models share the cores with the tests. These limits only catch a hang; no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 30_000, interval: 25 }, requireAssertions: true },
    maxWorkers: 2,
  },
});
