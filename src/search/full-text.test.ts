import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { storageForTest } from '../../test/support/stored.ts';
import { entriesWith } from './full-text.ts';

const terms = (minLength) =>
  fc.array(fc.constantFrom('a', 'ab', 'c++', 'c#', '1', 'київ', '猫', '😀'), { minLength, maxLength: 4 });

test("lists a collection's newest entries that hold all the terms of each group, and no removed one", async () => {
  const { db } = await storageForTest();
  await db
    .insertInto('search_collections')
    .values([{ name: 'one' }, { name: 'two' }])
    .execute();
  const entries = fc.array(fc.record({ collection: fc.constantFrom(1, 2), held: terms(0) }), {
    minLength: 1,
    size: 'medium',
  });
  const property = fc.asyncProperty(
    entries,
    fc.array(terms(1)),
    fc.integer({ min: 1, max: 9 }),
    async (all, groups, most) => {
      await db.deleteFrom('search_entries').execute();
      const values = all.map(({ collection, held }) => ({
        collection,
        source: '',
        key: '',
        text: '',
        terms: held.join(' '),
        length: held.length,
      }));
      const rows = await db.insertInto('search_entries').values(values).returning('id').execute();
      const holding = (group) =>
        rows.filter((_, at) => all[at].collection === 1 && group.every((term) => all[at].held.includes(term)));
      const expected = groups.map((group) =>
        holding(group)
          .map(({ id }) => id)
          .reverse()
          .slice(0, most),
      );
      expect(await entriesWith(db, 1, groups, most)).toEqual(expected);
    },
  );
  await fc.assert(property, { numRuns: 60 });
});
