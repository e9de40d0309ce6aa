import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { eraseDeleted } from './erase-deleted.ts';
import { openDatabase } from './open-database.ts';
import { openSqlite } from './open-sqlite.ts';

test('erasing waits for a reader without holding the thread, and leaves writers their patience', async () => {
  const home = mkdtempSync(join(tmpdir(), 'beckon-erase-'));
  const db = await openDatabase(home);
  const reader = openSqlite(join(home, 'beckon.db'), 0);
  onTestFinished(async () => {
    reader.close();
    await db.destroy();
    rmSync(home, { recursive: true });
  });
  for (const round of [1, 2]) {
    await db
      .insertInto('jobs')
      .values({ queue: 'any', key: `${round}`, due_at: 0 })
      .execute();
    reader.exec('begin; select * from jobs');
    const erasing = eraseDeleted(db);
    await setImmediate();
    reader.exec('commit');
    await erasing;
    expect(statSync(join(home, 'beckon.db-wal')).size).toBe(0);
    expect((await sql`PRAGMA busy_timeout`.execute(db)).rows).toEqual([{ timeout: 5000 }]);
  }
});
