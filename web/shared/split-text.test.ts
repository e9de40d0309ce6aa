import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from './split-text.ts';

const fragments = ['https://', 'http://a.b', 'javascript:', '[', '](', ')', '(', '**', '!', ' ', '\n', 'я', '.', '<'];
const texts = fc.array(fc.constantFrom(...fragments), { maxLength: 30 }).map((parts) => parts.join(''));

test('plain text loses nothing, and only web addresses become links', async () => {
  await fc.assert(
    fc.property(texts, fc.boolean(), (text, markdown) => {
      const pieces = splitText(text, markdown);
      if (!markdown) expect(pieces.map((piece) => piece.text).join('')).toBe(text);
      expect(pieces.filter(({ kind, text }) => kind === 'link' && !/^https?:\/\/\S*$/.test(text))).toEqual([]);
    }),
  );
});

test.each([
  ['See https://a.test/b?c=1.', 'https://a.test/b?c=1'],
  ['(see https://a.test/b).', 'https://a.test/b'],
  ['https://a.test/Tent_(camping), then', 'https://a.test/Tent_(camping)'],
  ['**[Returns](https://a.test/повернення)**', 'https://a.test/повернення'],
])('the link in %s ends where a reader expects', (text, address) => {
  expect(splitText(text, true).filter(({ kind }) => kind === 'link')).toEqual([{ kind: 'link', text: address }]);
});
