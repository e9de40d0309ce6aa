import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storageForTest } from '../../test/support/stored.ts';
import { rateLimit } from './rate-limit.ts';

test('a use passes exactly when its last minute has room', async () => {
  const { commit } = await storageForTest();
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b'), fc.nat(30_000)), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(steps, fc.integer({ min: 1, max: 4 }), (uses, perMinute) =>
      commit(async (trx) => {
        await trx.deleteFrom('visitor_uses').execute();
        const passed = { a: [], b: [] };
        let now = 0;
        for (const [key, gapMs] of uses) {
          now += gapMs;
          const recent = passed[key].filter((at) => at > now - 60_000);
          const waitMs = recent.length < perMinute ? 0 : recent[0] + 60_000 - now;
          expect(await rateLimit(key, perMinute).waitMs(trx, now)).toBe(waitMs);
          expect(await rateLimit(key, perMinute).use(trx, now)).toBe(waitMs);
          if (!waitMs) passed[key].push(now);
        }
      }),
    ),
    { numRuns: 50 },
  );
});
