import { expect, test } from 'vitest';
import { expressionOf } from './expression-of.ts';

test.each([
  ['The meeting is at three.', 'normal'],
  ['Congratulations,', 'smile'],
  ['Done 😀', 'smile'],
  ['Hi, I’m so sorry about your cat.', 'sad'],
  ['*sighs* Great.', 'sad'],
  ['That is unacceptable.', 'angry'],
  ['Wow,', 'surprise'],
  ['That sounds terrifying.', 'scared'],
  ['*blushes* Thanks.', 'shy'],
  ['I am not angry.', 'normal'],
  ['That isn’t very nice.', 'normal'],
  ['Don’t be scared, it will be fun.', 'smile'],
])('%s looks %s', (text, expression) => {
  expect(expressionOf(text)).toBe(expression);
});
