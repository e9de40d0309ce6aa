import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRateLimit } from './rate-limit.ts';

test('a use passes exactly when its last minute has room', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b'), fc.nat(30_000)), { maxLength: 60, size: 'max' });
  await fc.assert(
    fc.property(steps, fc.integer({ min: 1, max: 4 }), (uses, perMinute) => {
      const limit = createRateLimit();
      const passed = { a: [], b: [] };
      let now = 0;
      for (const [key, gapMs] of uses) {
        now += gapMs;
        const recent = passed[key].filter((at) => at > now - 60_000);
        const waitMs = recent.length < perMinute ? 0 : recent[0] + 60_000 - now;
        expect(limit(key, perMinute, now)).toBe(waitMs);
        if (!waitMs) passed[key].push(now);
      }
    }),
  );
});
