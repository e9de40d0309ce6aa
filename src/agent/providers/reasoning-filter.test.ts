import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createReasoningFilter } from './reasoning-filter.ts';

function filtered(pieces) {
  const filter = createReasoningFilter();
  return pieces.map(filter.push).join('') + filter.end();
}

const prose = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '<', '<thi', '</', '<b>', 'é', '😀') });

test.each([
  [['<thi', 'nk>x</think>Hi'], 'Hi'],
  [['<think>\n\n</think>', '\n\n', 'Hi there'], 'Hi there'],
  [['<think>never finished'], ''],
  [['One moment. <tool_call>{"name": 1}</tool_call>'], 'One moment. '],
  [['1 < 2 and <thin'], '1 < 2 and <thin'],
])('%j gives %j', (pieces, shown) => {
  expect(filtered(pieces)).toBe(shown);
});

test('keeps exactly the text outside the blocks, wherever tokens end', async () => {
  const parts = fc.array(fc.tuple(prose, fc.constantFrom('think', 'thinking'), prose, prose));
  await fc.assert(
    fc.property(parts, fc.array(fc.nat(200)), (blocks, cuts) => {
      const text = blocks
        .map(([before, tag, thought, after]) => `${before}<${tag}>${thought}</${tag}>${after}`)
        .join('');
      const ends = [0, ...cuts.toSorted((a, b) => a - b)];
      const pieces = ends.map((start, index) => text.slice(start, ends[index + 1]));
      const outside = blocks.map(([before, , , after]) => before + after).join('');
      expect(filtered(pieces)).toBe(outside.trimStart());
    }),
  );
});

test('holds back only what may still become a tag', async () => {
  await fc.assert(
    fc.property(prose, (text) => {
      expect(createReasoningFilter().push(`a${text}`)).toBe(`a${text}`.replace(/<(thi|\/)?$/, ''));
    }),
  );
});
