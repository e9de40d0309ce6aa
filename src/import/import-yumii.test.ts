import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { openStorage } from '../db/open-storage.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import { createQueue } from '../queue/queue.ts';
import { openSettings } from '../settings/settings.ts';
import { YUMII_FILES } from './find-yumii.ts';
import { importYumii } from './import-yumii.ts';

test("a database that fills up fails the import, and is not blamed on Yumii's file", async () => {
  const home = mkdtempSync(join(tmpdir(), 'beckon-full-'));
  const { db, commit, close } = await openStorage({ home });
  onTestFinished(() => close().then(() => rmSync(home, { recursive: true })));
  const folder = join(home, 'yumii');
  mkdirSync(join(folder, 'memory'), { recursive: true });
  new Sqlite(join(folder, YUMII_FILES.chats))
    .exec(`create table sessions (id, name, created_at, last_active_at);
      create table messages (id, session_id, role, content, created_at);
      insert into sessions values ('a', 'Trip', null, null);
      insert into messages values (1, 'a', 'user', hex(zeroblob(100000)), null)`)
    .close();
  await sql`PRAGMA max_page_count = 1`.execute(db);

  const queue = createQueue({ db, commit, log: pino({ enabled: false }) });
  const importing = importYumii({ db, commit, queue, settings: openSettings(home, {}) }, folder);
  await expect(importing).rejects.toThrow(StorageUnavailableError);
});
