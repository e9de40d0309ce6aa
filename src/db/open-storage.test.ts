import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { placeForTest, queryStored } from '../../test/support/stored.ts';
import { openStorage } from './open-storage.ts';

const step = (statement) => (db) => sql.raw(statement).execute(db);
const first = [step('create table notes (text text)'), step("insert into notes values ('kept')")];

async function query(place, migrations, statement = 'select * from notes') {
  const { db, close } = await openStorage(place, migrations);
  return (await sql.raw(statement).execute(db).finally(close)).rows;
}

test('migrates an older format after copying it, and refuses a newer one', async () => {
  const place = placeForTest();
  const [{ synchronous, synchronous_commit }] = await query(
    place,
    first,
    place.databaseUrl ? 'show synchronous_commit' : 'pragma synchronous',
  );
  expect(synchronous === 2 || synchronous_commit === 'on').toBe(true);
  const later = [...first, step('alter table notes add column seen integer default 0')];
  expect(await query(place, later)).toEqual([{ text: 'kept', seen: 0 }]);
  const copy = new Sqlite(join(place.home, 'beckon.v2.db'));
  expect([copy.pragma('user_version'), copy.prepare('select * from notes').all()]).toEqual([
    [{ user_version: 2 }],
    [{ text: 'kept' }],
  ]);
  copy.close();
  await expect(openStorage(place, first)).rejects.toThrow(/newer Beckon/);
  expect(await queryStored(place, 'select * from notes')).toEqual([{ text: 'kept', seen: 0 }]);
});

test('a migration that fails changes nothing', async () => {
  const place = placeForTest();
  await query(place, first);
  await expect(openStorage(place, [...first, step('delete from notes'), step('nonsense')])).rejects.toThrow(/nonsense/);
  expect(await query(place, first)).toEqual([{ text: 'kept' }]);
});

test('nodes that start together migrate once, and none does under a running one', async () => {
  const place = placeForTest();
  const nodes = Array.from({ length: place.databaseUrl ? 4 : 1 }, () => query(place, first));
  for (const rows of await Promise.all(nodes)) expect(rows).toEqual([{ text: 'kept' }]);
  if (!place.databaseUrl) return;
  const running = await openStorage(place, first);
  await running.join('public', () => {});
  await expect(openStorage(place, [...first, step('delete from notes')]).finally(running.close)).rejects.toThrow(
    /Stop every node/,
  );
});
