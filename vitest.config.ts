import { defineConfig } from 'vitest/config';
import { LongFilesFirst } from './test/support/long-files-first.ts';
import { postgresBin } from './test/support/postgres.ts';

const ONLY_ON_POSTGRES = '{src,test,bench}/**/*.postgres.test.ts';
/** The suites that are about stored data. */
const ON_BOTH = [
  'src/{queue,search}/*.test.ts',
  'src/db/open-storage.test.ts',
  'test/support-door/*.test.ts',
  'test/triggers/!(embedded-model).test.ts',
  'test/{facts,import,notifications,recall}.test.ts',
  'test/{apps/actions,cli/backup,knowledge/knowledge,storage/portable}.test.ts',
];

if (!postgresBin) {
  if (process.env.CI) throw new Error('CI needs PostgreSQL. On Debian: apt-get install postgresql');
  console.warn('PostgreSQL is not installed, so the suites run on SQLite only.');
}

export default defineConfig({
  test: {
    setupFiles: ['test/support/seed.ts'],
    // Real models share the cores with the tests. These limits only catch a hang; no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 30_000, interval: 50 }, requireAssertions: true },
    // One more than the smallest machine's cores, since many tests wait on timers or on sound.
    maxWorkers: 3,
    sequence: { sequencer: LongFilesFirst },
    projects: [
      {
        extends: true,
        test: { name: 'sqlite', include: ['{src,web,test,bench}/**/*.test.ts'], exclude: [ONLY_ON_POSTGRES] },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: postgresBin ? [...ON_BOTH, ONLY_ON_POSTGRES] : [],
          globalSetup: 'test/support/postgres-setup.ts',
        },
      },
    ],
  },
});
