import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const main = fileURLToPath(new URL('../bench/main.ts', import.meta.url));

// Windows has no signal that freezes or drains a process.
test.skipIf(process.platform === 'win32')(
  'the short form of the fault command loses and repeats nothing',
  { timeout: 900_000 },
  async ({ signal }) => {
    const { stdout } = await promisify(execFile)(process.execPath, [main, 'faults', '--short'], { signal });
    const rows = stdout.split('\n').filter((line) => /\| (SQLite|PostgreSQL) \|/.test(line));
    const played = rows.filter((row) => !row.includes('Skipped'));
    expect(played.length).toBeGreaterThanOrEqual(3);
    for (const row of played) expect(row).toMatch(/(\| [1-9]\d* ){3}(\| \d+ ){3}\| 0 \| 0 \| 0 \|$/);
  },
);
