import { pino } from 'pino';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { startInference } from './start-inference.ts';
import { timeLimitFor } from './time-limit.ts';
import { createWatchdog } from './watchdog.ts';

const load = vi.hoisted(() => ({ perCore: 0 }));
vi.mock('node:os', async (original) => ({
  ...(await original()),
  loadavg: () => [load.perCore],
  availableParallelism: () => 1,
}));

afterEach(() => {
  vi.useRealTimers();
  load.perCore = 0;
});

test('a process that hangs is started again, even if its call was cancelled, and the next call is answered', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const entry = new URL('../../../test/support/hanging-process', import.meta.url);
  const engine = await startInference({ name: 'test', entry, options: {}, log: pino({ enabled: false }) });
  onTestFinished(engine.close);
  const first = await engine.call('pid');
  vi.advanceTimersByTime(3_600_000);
  expect(await engine.call('pid')).toBe(first);

  const turn = new AbortController();
  const hanging = engine.stream('hang', undefined, turn.signal)[Symbol.asyncIterator]();
  await hanging.next();
  turn.abort();
  await expect(hanging.next()).rejects.toThrow(/abort/i);
  vi.advanceTimersByTime(3_600_000);
  expect(await engine.call('pid')).toSatisfy((pid) => pid > 0 && pid !== first);
});

test('silence counts from the last sign of life, for less under load, and not during sleep', () => {
  vi.useFakeTimers();
  const onHang = vi.fn();
  const watchdog = createWatchdog(onHang);
  watchdog.expect(1, 5000);
  watchdog.expect(2, 10_000);
  vi.advanceTimersByTime(9000);
  watchdog.heard();
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  load.perCore = 4;
  vi.advanceTimersByTime(39_000);
  expect(onHang).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect(onHang).toHaveBeenCalledOnce();
});

test('the limit grows with the audio, the text and the time that loading took', () => {
  expect(timeLimitFor(undefined, 0)).toBe(20_000);
  expect(timeLimitFor({ audio: new Float32Array(30 * 16_000), count: 3 }, 0)).toBe(320_000);
  expect(timeLimitFor([{ text: 'a'.repeat(1000) }], 2000)).toBe(140_000);
});
