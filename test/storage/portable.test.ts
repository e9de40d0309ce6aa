import * as fc from 'fast-check';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { afterCommit } from '../../src/db/group-commit.ts';
import { StorageUnavailableError } from '../../src/db/storage-unavailable.ts';
import { storageForTest, testOnce } from '../support/stored.ts';

const chat = (id, name = '') => ({ id, name, created_at: '', last_active_at: '' });

test('any text comes back as it went in, and is ordered by its bytes', async () => {
  const { db } = await storageForTest();
  const unit = fc.constantFrom('\0', '\x01', '\x02', '\ud800', '\udc00', 'a', 'B', 'é', ' ', '\\', "'", '😀');
  const property = fc.asyncProperty(fc.array(fc.string({ unit }), { minLength: 1 }), async (names) => {
    await db.deleteFrom('sessions').execute();
    const chats = names.map((name, at) => chat(String(at), name));
    await db.insertInto('sessions').values(chats).execute();
    const rows = await db.selectFrom('sessions').select('name').orderBy('name').execute();
    const inOrder = names.map((name) => Buffer.from(name)).sort(Buffer.compare);
    expect(rows.map(({ name }) => name)).toEqual(inOrder.map(String));
    expect(await db.selectFrom('sessions').select('id').where('name', '=', names[0]).execute()).toContainEqual({
      id: '0',
    });
  });
  await fc.assert(property, { numRuns: 50 });
});

test('bytes, large numbers, counts, truths and empty lists read the same', async () => {
  const { db } = await storageForTest();
  await db.schema.createTable('samples').addColumn('bytes', 'blob').addColumn('large', 'integer').execute();
  const row = { bytes: Buffer.from(Array.from({ length: 256 }, (_, at) => at)), large: Number.MAX_SAFE_INTEGER };
  await db.insertInto('samples').values(row).execute();
  const samples = db.selectFrom('samples');
  expect(await samples.selectAll().where('large', 'not in', []).execute()).toEqual([row]);
  expect(await samples.selectAll().where('large', 'in', []).execute()).toEqual([]);
  const totals = samples.select(sql`count(*) as count, sum(large) as sum, count(*) > 0 as truth`);
  expect(await totals.execute()).toEqual([{ count: 1, sum: row.large, truth: 1 }]);
});

test("one failure in a group undoes only that work, and each one's follow-up runs once", async () => {
  const { db, commit } = await storageForTest();
  const followed = [];
  const add = (id) =>
    commit(async (trx) => {
      afterCommit(trx, () => followed.push(id));
      await trx.insertInto('sessions').values(chat(id)).execute();
    });
  const results = await Promise.allSettled(['a', 'b', 'a', 'c'].map(add));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect(followed).toEqual(['a', 'b', 'c']);
  expect(await db.selectFrom('sessions').select('id').execute()).toHaveLength(3);
});

testOnce('a full SQLite database is unavailable, and takes writes again once there is room', async () => {
  const { db, commit } = await storageForTest();
  const add = () =>
    commit((trx) =>
      trx
        .insertInto('sessions')
        .values(chat('a', 'x'.repeat(1e6)))
        .execute(),
    );
  await sql`pragma max_page_count = 1`.execute(db);
  await expect(add()).rejects.toThrow(StorageUnavailableError);
  await sql`pragma max_page_count = 1000000`.execute(db);
  await add();
});

test('each project runs on its own kind of database', async ({ task }) => {
  expect(Boolean((await storageForTest()).postgres)).toBe(task.file.projectName === 'postgres');
});
