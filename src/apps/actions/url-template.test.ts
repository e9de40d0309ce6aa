import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { urlTemplate } from './url-template.ts';

const awkward = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'./\\?#&=@:;%{}\t\n ', '..', '%2e', '%2F', '{q}', '$&'),
      fc.string({ unit: 'grapheme', maxLength: 2 }),
    ),
  )
  .map((pieces) => pieces.join(''));

test('a value is either refused, or arrives whole in its own place', async () => {
  const template = urlTemplate('https://crm.example/api/{id}/notes?q={q}&fixed=1');
  await fc.assert(
    fc.property(awkward, awkward, (id, q) => {
      if (!id || id.split(/[/\\]/).some((part) => /^\.\.?(;|$)/.test(part))) {
        expect(() => template.fill({ id, q })).toThrow();
        return;
      }
      const { origin, pathname, searchParams } = new URL(template.fill({ id, q }));
      expect([origin, ...pathname.split('/').map(decodeURIComponent)]).toEqual([
        'https://crm.example',
        '',
        'api',
        id,
        'notes',
      ]);
      expect(Object.fromEntries(searchParams)).toEqual({ q, fixed: '1' });
    }),
    { numRuns: 1000 },
  );
});

test('a query pair without a value is left out, and two values cannot join into a climb', () => {
  expect(urlTemplate('https://crm.example/?a={a}&b={b}').fill({ b: 0 })).toBe('https://crm.example/?b=0');
  expect(() => urlTemplate('https://crm.example/x/{a}{b}').fill({ a: '.', b: '.' })).toThrow('relative path');
});
