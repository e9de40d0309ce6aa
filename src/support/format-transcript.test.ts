import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTranscript } from './format-transcript.ts';

test('only a real message begins a line', async () => {
  const text = fc.string({ unit: fc.constantFrom('\n', '\r', '\f', '\x85', '\u2028', '\u2029', 'Operator: ', 'a') });
  await fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (texts) => {
      const transcript = formatTranscript(texts.map((each) => ({ role: 'visitor', text: each })));
      const starts = transcript.split(/[\n\r\f\x85\u2028\u2029]/).filter((line) => !line.startsWith('  '));
      expect(starts.map((line) => line.slice(0, 10))).toEqual(texts.map(() => 'Customer: '));
    }),
  );
});
