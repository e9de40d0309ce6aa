import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Model-written, in the shapes of an assistant's answers: fewer than half have a comma. No two begin alike. */
const FIRST_SENTENCES = readFileSync(join(import.meta.dirname, 'first-sentences.txt'), 'utf8')
  .trim()
  .split('\n');

const PEOPLE = ['Anna', 'Ben', 'Clara', 'David', 'Emma', 'Frank', 'Grace', 'Henry', 'Iris', 'Jack', 'Kate'];
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** Replies beyond this many come round again. */
export const DISTINCT_REPLIES = FIRST_SENTENCES.length;

/** About 35 words. No sentence is in two replies, so a voice that keeps what it has said gains nothing. */
export function replyFor(turn: number): string {
  const [person, day] = [PEOPLE[turn % PEOPLE.length], DAYS[turn % DAYS.length]];
  return [
    FIRST_SENTENCES[turn % DISTINCT_REPLIES],
    `${person} is free on ${day}.`,
    `Keep ${day} simple at first, because ${person} can always add things later.`,
    `Shall I remind you to call ${person} on ${day}?`,
  ].join(' ');
}

/** The words before a reply's first punctuation, which is where a voice can most easily begin. */
export const openingWords = (reply: string): number => reply.replace(/[,.!?].*/, '').split(' ').length;
