import { pino } from 'pino';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { createSlot } from './slot.ts';

function setUp(open) {
  const state = { choice: 'a', closed: [] };
  const slot = createSlot({
    label: 'the engine',
    dir: scratchFolder(),
    log: pino({ enabled: false }),
    choose: () => state.choice,
    open: async (name) => ({ name: await open(name), close: async () => void state.closed.push(name) }),
  });
  function choose(choice) {
    state.choice = choice;
    slot.refresh();
  }
  return { slot, choose, closed: state.closed };
}

test('a replaced engine stays open until its lease is released', async () => {
  const { slot, choose, closed } = setUp((name) => name);
  const first = await slot.lease();
  choose('b');
  expect([await slot.use(async ({ name }) => name), closed]).toEqual(['b', []]);
  first.release();
  expect(closed).toEqual(['a']);
});

test('whoever waits for a slow engine gets the one chosen meanwhile, or can give up', async () => {
  const { slot, choose } = setUp((name) => (name === 'a' ? new Promise(() => {}) : name));
  await expect(slot.lease(AbortSignal.abort(new Error('Enough.')))).rejects.toThrow('Enough.');
  const waiting = slot.lease();
  choose('b');
  expect((await waiting).engine.name).toBe('b');
});

test('a failure shows in the status, and the next use tries again', async () => {
  let tries = 0;
  const { slot } = setUp((name) => (++tries === 1 ? Promise.reject(new Error('The download broke.')) : name));
  await expect.poll(() => slot.status()).toMatchObject({ ready: false, error: 'The download broke.' });
  expect((await slot.lease()).engine.name).toBe('a');
});
