import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChromium } from './find-chromium.js';
import { Failure } from './run.js';
import { runTool } from './run-tool.js';

/** Runs Vitest, prints the totals last, and says whether the run is good. */
export async function runTests(args) {
  const chromium = await findChromium();
  if (chromium) process.env.BECKON_TEST_CHROMIUM = chromium;
  else console.error('The browser tests need Chromium. Install it, or set BECKON_TEST_CHROMIUM to its path.');

  const folder = mkdtempSync(join(tmpdir(), 'beckon-tests-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const report = join(folder, 'report.json');
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const succeeded = await runTool('vitest', ['run', ...reporters, ...args]);
  if (!existsSync(report)) throw new Failure('Vitest stopped before it ran the tests.');

  const { numTotalTests, numPassedTests, numFailedTests, testResults } = JSON.parse(readFileSync(report, 'utf8'));
  const skipped = numTotalTests - numPassedTests - numFailedTests;
  // A file that cannot load or set up fails without any of its tests failing.
  const brokenFiles = testResults.filter(
    (file) => file.status === 'failed' && !file.assertionResults.some((test) => test.status === 'failed'),
  );
  if (process.env.CI) {
    for (const { status, fullName } of testResults.flatMap((file) => file.assertionResults)) {
      if (status !== 'passed' && status !== 'failed') console.log(`Skipped: ${fullName}`);
    }
  }
  const skippedInCi = Boolean(process.env.CI) && !process.env.BECKON_TEST_MAY_SKIP && skipped > 0;
  if (skippedInCi) console.error('In CI, a skipped test fails the run.');
  console.log(`${numPassedTests} passed, ${numFailedTests + brokenFiles.length} failed, ${skipped} skipped`);
  return succeeded && !skippedInCi;
}
