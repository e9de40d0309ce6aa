import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { openDatabase } from './open-database.ts';

const step = (statement) => (db) => sql.raw(statement).execute(db);
const first = [step('create table notes (text)'), step("insert into notes values ('kept')")];

async function query(home, migrations, statement) {
  const db = await openDatabase(home, migrations);
  const { rows } = await sql.raw(statement).execute(db);
  await db.destroy();
  return rows;
}

test('migrates an older format after copying it, and refuses a newer one', async () => {
  const home = scratchFolder();
  expect(await query(home, first, 'pragma synchronous')).toEqual([{ synchronous: 2 }]);
  const later = [...first, step('alter table notes add column seen default 0')];
  expect(await query(home, later, 'select * from notes')).toEqual([{ text: 'kept', seen: 0 }]);
  expect(existsSync(join(home, 'beckon.v2.db'))).toBe(true);
  await expect(openDatabase(home, first)).rejects.toThrow(/newer Beckon/);
});

test('a migration that fails changes nothing', async () => {
  const home = scratchFolder();
  await query(home, first, 'select 1');
  await expect(openDatabase(home, [...first, step('delete from notes'), step('nonsense')])).rejects.toThrow();
  expect(await query(home, first, 'select * from notes')).toEqual([{ text: 'kept' }]);
});
