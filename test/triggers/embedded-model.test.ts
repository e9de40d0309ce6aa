import { expect, test } from 'vitest';
import { beckonForTest } from '../support/start-beckon.ts';
import { signal } from './door.ts';

const ORDER = '{"order_id":4417,"status":"delayed"}';

test('tells the owner when the task says so, with the smallest embedded model', { timeout: 300_000 }, async () => {
  const beckon = await beckonForTest({ env: { BECKON_LOCAL_MODEL: 'smollm2-360m' } });
  const [bot] = (await beckon.get('/v1/dashboard/bots')).items;
  const { body: trigger } = await beckon.api('POST', `/v1/dashboard/bots/${bot.id}/triggers`, {
    task: 'Read the signal and tell me what happened.',
  });
  await signal(trigger, ORDER);
  await expect
    .poll(() => beckon.get('/v1/dashboard/notifications'), { timeout: 240_000 })
    .toMatchObject({ items: [{ text: expect.stringContaining('delayed') }] });
});
