import { expect, onTestFinished, test, vi } from 'vitest';
import { createBus } from '../queue/bus.ts';
import { relayChanges } from './relay-changes.ts';

test('a burst becomes two events a second, loses no topic, and leaves no timer behind', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const bus = createBus();
  const sent = [];
  const ends = relayChanges(bus, ({ topics }) => sent.push(topics));
  for (let ms = 0; ms < 1000; ms++) {
    bus.publish('runs', String(ms));
    vi.advanceTimersByTime(1);
  }
  bus.publish('facts');
  vi.runAllTimers();
  expect(sent).toEqual([['runs'], ['runs'], ['runs', 'facts']]);

  for (const end of ends) end();
  bus.publish('runs');
  expect(vi.getTimerCount()).toBe(0);
});
