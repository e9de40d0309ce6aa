import { expect, test } from 'vitest';
import { callsHer } from './wake-name.ts';

test.each([
  'Beckon, lights.',
  'Hey Beckin! Hello.',
  'What time is it, Beckon?',
  'Back in. What time is it?',
  'Back in turn on the lights.',
  'What time is it? Back in.',
])('"%s" is for her', (text) => expect(callsHer(text)).toBe(true));
test.each([
  'Back in a minute.',
  'When are you back in?',
  'Bacon and eggs, please.',
  'I told him that Beckon would know.',
  '',
])('"%s" is not', (text) => expect(callsHer(text)).toBe(false));
