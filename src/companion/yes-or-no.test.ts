import { expect, test } from 'vitest';
import { yesOrNo } from './yes-or-no.ts';

test.each(['yes', 'Yes.', 'Yeah, go ahead!', 'Okay, do it please', 'Oh, sure, thanks'])('%s is a yes', (text) =>
  expect(yesOrNo(text)).toBe(true),
);
test.each(['No.', 'No thanks', "Don't do it", 'yes, wait, no', 'Stop!', 'Never mind'])('%s is a no', (text) =>
  expect(yesOrNo(text)).toBe(false),
);
test.each(['', 'Yes?', 'Yes, but to Anna', 'No, wait, yes', 'yes, wait', 'yesterday', 'No, Tuesday', 'Thanks'])(
  '"%s" is neither',
  (text) => expect(yesOrNo(text)).toBeUndefined(),
);
