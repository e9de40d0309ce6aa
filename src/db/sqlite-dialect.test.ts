import Sqlite from 'better-sqlite3';
import { Kysely, sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sqliteDialect } from './sqlite-dialect.ts';

function open() {
  const sqlite = new Sqlite(':memory:');
  const db = new Kysely({ dialect: sqliteDialect(sqlite) });
  onTestFinished(() => db.destroy());
  const prepare = vi.spyOn(sqlite, 'prepare');
  return {
    run: async (text) => (await sql.raw(text).execute(db)).rows,
    timesPrepared: (text) => prepare.mock.calls.filter(([prepared]) => prepared === text).length,
  };
}

test('a query in use is prepared once, and one long unused is let go', async () => {
  const { run, timesPrepared } = open();
  for (let n = 0; n < 1000; n++) for (const text of ["select 'often'", `select ${n}`]) await run(text);
  await run('select 0');
  expect([timesPrepared("select 'often'"), timesPrepared('select 0')]).toEqual([1, 2]);
});

test('a reused query outlives its own failure, and sees a changed table and a changed setting', async () => {
  const { run } = open();
  const [insert, select] = ["insert into notes (text) values ('a')", 'select * from notes'];
  await run('create table notes (text unique)');
  await run(insert);
  await expect(run(insert)).rejects.toThrow(/UNIQUE/);
  expect(await run(select)).toEqual([{ text: 'a' }]);
  for (const text of ['delete from notes', 'alter table notes add column seen default 0', insert]) await run(text);
  expect(await run(select)).toEqual([{ text: 'a', seen: 0 }]);
  for (const secure_delete of [1, 0, 1]) {
    await run(`pragma secure_delete = ${secure_delete}`);
    expect(await run('pragma secure_delete')).toEqual([{ secure_delete }]);
  }
});
