import { once } from 'node:events';
import { expect, test } from 'vitest';
import { createJobQueue } from './job-queue.ts';

const never = new AbortController().signal;

test('runs urgent work first, and then returns to what it interrupted', async () => {
  const enqueue = createJobQueue();
  const order = [];
  const job = (priority, name, signal = never) => enqueue(priority, signal, async () => void order.push(name));
  const results = await Promise.allSettled([
    enqueue('background', never, async (signal) => {
      if (order.push('long') > 1) return;
      await once(signal, 'abort');
      signal.throwIfAborted();
    }),
    job('background', 'later'),
    job('warm', 'warm'),
    job('live', 'first'),
    job('live', 'cancelled', AbortSignal.abort()),
    enqueue('live', never, () => Promise.reject(new Error('Broken'))),
    job('live', 'second'),
  ]);
  expect(order).toEqual(['long', 'first', 'second', 'warm', 'long', 'later']);
  expect(results.flatMap(({ status }, index) => (status === 'rejected' ? index : []))).toEqual([4, 5]);
});
