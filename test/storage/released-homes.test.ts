import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json } from '../cli/run.ts';
import { scratchFolder } from '../support/folders.ts';
import { databaseOf } from '../support/postgres.ts';
import { queryStored, storageForTest, testOnce } from '../support/stored.ts';
import { backupOf, contentOf, expectItToWork, RELEASED_HOMES, unpackHome } from './released-homes.ts';

test.each(RELEASED_HOMES)('the home of %s is restored, opens whole, and works', async (name) => {
  const [released, user] = [await unpackHome(name), scratchFolder()];
  const content = await contentOf(released);
  expect(Object.keys(content).filter((table) => content[table].length === 0)).toEqual([]);
  await json(user, ['restore', backupOf(name)]);
  // Opens it, and so brings its format up to date.
  await json(user, ['keys', 'list']);
  expect(await contentOf({ home: join(user, '.beckon'), databaseUrl: databaseOf(user) }, released)).toMatchObject(
    content,
  );
  await expectItToWork(user);
});

testOnce('no migration has changed since a released home was made with it', async () => {
  async function schemaOf(place) {
    await storageForTest(place);
    return queryStored(place, 'select name, sql from sqlite_schema order by name');
  }
  const fresh = await schemaOf({ home: scratchFolder() });
  for (const name of RELEASED_HOMES) expect(await schemaOf(await unpackHome(name)), name).toEqual(fresh);
});
