import { expect, test } from 'vitest';
import { ownersWords } from './owners-words.ts';

const hers = "I have booked two seats for Tuesday, and I'm sending the tickets now.";

test.each([
  ['I have booked 2 seats for Tuesday', ''],
  ['and I am sending the ticket', ''],
  ['Mm-hmm.', ''],
  ['Uh huh', ''],
  ['Ahem.', ''],
  ['Haha!', ''],
  ['Угу.', ''],
  ['Stop.', 'Stop.'],
  ['booked two stop seats for', 'stop'],
  ['No, Tuesday.', 'No, Tuesday.'],
  ['No, two seats for Tuesday', 'No, two seats for Tuesday'],
  ['What about the train?', 'What about the train?'],
])('"%s" over her reply is "%s"', (heard, kept) => expect(ownersWords(heard, hers)).toBe(kept));

test('when she is silent, every word counts', () => expect(ownersWords('Mm-hmm.', undefined)).toBe('Mm-hmm.'));
