import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claimHome } from '../../src/db/claim-home.ts';
import { failure, json, run } from '../cli/run.ts';
import { scratchFolder } from '../support/folders.ts';
import { databaseOf } from '../support/postgres.ts';
import { countStored, placeForTest, queryStored, storageForTest } from '../support/stored.ts';
import { backupOf, contentOf, expectItToWork, RELEASED_HOMES, unpackHome } from './released-homes.ts';

const onSqlite = { env: { BECKON_DATABASE_URL: '' } };
const [LATEST] = RELEASED_HOMES.slice(-1);

test.each(RELEASED_HOMES)('the home of %s moves whole, and a backup brings it back to SQLite', async (name) => {
  const source = await unpackHome(name);
  const { user, home } = source;
  const target = { home, databaseUrl: databaseOf(user) };
  await queryStored(source, "update sqlite_sequence set seq = 500 where name = 'messages'");
  const [content, bytes] = [await contentOf(source), readFileSync(join(home, 'beckon.db'))];
  expect(await run(user, ['--no-open', '--no-voice'])).toEqual(failure(1, /Run "beckon migrate"/));

  expect((await json(user, ['migrate'])).rows).toMatchObject({ facts: content.facts.length });
  expect(readFileSync(join(home, 'beckon.db')).equals(bytes)).toBe(true);
  expect(await contentOf(target, source)).toMatchObject(content);
  expect(await run(user, ['migrate'])).toEqual(failure(1, /already used the database/));
  expect(await run(user, ['keys', 'list'], onSqlite)).toEqual(failure(1, /data is in PostgreSQL/));

  const beckon = await expectItToWork(user);
  await beckon.api('POST', `/api/sessions/${content.sessions[0].id}/messages`, { text: 'Next' });
  await expect.poll(() => countStored(target, 'jobs')).toBe(0);
  await beckon.stop();
  const other = scratchFolder();
  await json(other, ['restore', (await json(user, ['backup', user])).file], onSqlite);
  const back = { home: join(other, '.beckon') };
  const { jobs, ...rest } = await contentOf(back);
  expect({ ...rest, jobs: [] }).toEqual(await contentOf(target, back));
  expect(jobs).toContainEqual({ queue: 'reminders', key: content.reminders[0].id });
  expect(await queryStored(back, "select id from messages where text = 'Next'")).toEqual([{ id: 501 }]);
});

test('a move that fails changes nothing, and neither a move nor a restore runs beside a server', async () => {
  const source = await unpackHome(LATEST);
  const { user, home } = source;
  const release = claimHome(home);
  expect(await run(user, ['migrate'])).toEqual(failure(1, /Stop it first/));
  release();

  // PostgreSQL would keep these bytes as text.
  await queryStored(source, "update bot_state set json = x'7b7d'");
  expect(await run(user, ['migrate'])).toEqual(failure(1, /bot_state differs/));
  expect(await countStored({ databaseUrl: databaseOf(user) }, "pg_tables where schemaname = 'beckon'")).toBe(0);
  expect(await json(user, ['keys', 'list'], onSqlite)).toHaveLength(1);

  const elsewhere = placeForTest();
  await (await storageForTest(elsewhere)).join('public', () => {});
  const env = { BECKON_DATABASE_URL: elsewhere.databaseUrl };
  expect(await run(scratchFolder(), ['restore', backupOf(LATEST)], { env })).toEqual(failure(1, /Stop every node/));
  expect((await run(elsewhere.home, ['doctor', '--offline'], { env })).out).toMatch(
    /Database +PostgreSQL at .* answers/,
  );
});
