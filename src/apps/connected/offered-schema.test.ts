import { expect, test } from 'vitest';
import { offeredSchema } from './offered-schema.ts';

test('a choice at the top becomes one object', () => {
  const anyOf = [{ properties: { id: { type: 'number' } } }, { properties: { name: { type: 'string' } } }, null];
  expect(offeredSchema({ $schema: 'x', anyOf })).toEqual({
    type: 'object',
    properties: { id: { type: 'number' }, name: { type: 'string' } },
  });
});
