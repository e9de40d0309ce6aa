import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

/** Kept between runs, so that models are downloaded once. */
export const modelsDir = process.env.BECKON_MODELS_DIR ?? join(homedir(), '.cache', 'beckon-test', 'models');

/** Recorded speech and retrieval data. Suites that need it are skipped without it, which fails in CI. */
export const dataDir = process.env.BECKON_TEST_DATA ? resolve(process.env.BECKON_TEST_DATA) : undefined;

/** An empty folder that is removed when the current test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
