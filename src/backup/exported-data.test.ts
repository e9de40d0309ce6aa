import { expect, onTestFinished, test } from 'vitest';
import { RELEASED_HOMES, unpackHome } from '../../test/storage/released-homes.ts';
import { openDatabase } from '../db/open-database.ts';
import { exportedData } from './exported-data.ts';
import { openStored } from './open-stored.ts';

test("a deleted bot's runs are left out before they are pruned", async () => {
  const { home } = await unpackHome(RELEASED_HOMES[0]);
  const db = await openDatabase(home);
  onTestFinished(() => db.destroy());
  const sqlite = openStored(home);
  onTestFinished(() => void sqlite.close());
  const exported = () => [...exportedData(sqlite, () => {}).runs];
  const [{ bot_id }] = exported();
  await db.deleteFrom('bots').where('id', '=', bot_id).execute();
  expect(await db.selectFrom('runs').select('bot_id').execute()).toContainEqual({ bot_id });
  expect(exported().map((run) => run.bot_id)).not.toContain(bot_id);
});
