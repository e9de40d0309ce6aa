import { expect, onTestFinished, test } from 'vitest';
import { connect, latestChat } from './support/connect.ts';
import { startReceiver } from './support/receiver.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

/** A companion whose `book` action answers only once `finish` is called. */
async function withSlowBooking(options = {}) {
  const booked = Promise.withResolvers();
  const shop = await startReceiver(() => booked.promise);
  onTestFinished(shop.close);
  const model = await scriptedModel(({ last }) => {
    if (last.role === 'tool') return "It's booked.";
    return last.content === 'Book it' ? ['Checking.', { call: 'book' }] : 'Okay.';
  });
  const env = { ...usingModel(model), BECKON_PRIVATE_TARGETS: shop.target, BECKON_HITL_MODE: 'never' };
  const beckon = await beckonForTest({ env, ...options });
  const [{ id }] = (await beckon.get('/v1/dashboard/bots')).items;
  await beckon.api('POST', `/v1/dashboard/bots/${id}/actions`, { name: 'book', description: 'Books.', url: shop.url });
  const client = await connect(beckon, { streaming: true });
  client.send({ type: 'command', command: 'Book it' });
  await expect.poll(() => shop.requests.length).toBe(1);
  return { beckon, model, shop, client, finish: () => booked.resolve(201) };
}

test('an interrupted tool runs once, is always paired with a result, and its real result is kept', async () => {
  const { beckon, model, shop, client, finish } = await withSlowBooking();
  const lastResult = () => model.requests.at(-1).messages.find(({ role }) => role === 'tool').content;
  expect((await client.type('Hold on')).at(-1).type).toBe('interrupt');
  await client.next('audio_end');
  expect(lastResult()).toMatch(/may have acted/);

  finish();
  await expect.poll(() => latestChat(beckon)).toContainEqual(expect.stringMatching(/^event: book: .*201/));
  await client.type('Go on');
  expect([lastResult(), shop.requests.length]).toEqual([expect.stringContaining('201'), 1]);
});

test('a slow tool is not dead air, and what is said around it comes in order', async () => {
  const { beckon, client, finish } = await withSlowBooking({ voice: true });
  const said = () => client.all('caption').map(({ text }) => text);
  await expect.poll(said).toContain('One moment.');
  finish();
  await client.next('audio_end');
  expect(said()).toEqual(['Checking.', 'One moment.', "It's booked."]);
  expect((await latestChat(beckon)).filter((line) => line.startsWith('assistant'))).toEqual([
    'assistant: Checking.',
    "assistant: It's booked.",
  ]);
});
