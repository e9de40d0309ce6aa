import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clausesOf } from './clauses-of.ts';
import { plainLesson } from './plain-lesson.ts';
import { readLessons } from './read-lessons.ts';
import { gistOf } from './wording.ts';

const read = (message) =>
  clausesOf(message).flatMap((clause) => {
    const lesson = plainLesson(clause);
    return lesson ? ('fact' in lesson ? lesson.fact : `-${lesson.forget}`) : [];
  });

test.for([
  ['Hi, my name is Sam and I live in St. Albans.', ['My name is Sam.', 'I live in St. Albans.']],
  ['We moved to New York last week!', ['I live in New York.']],
  ['Could you please remember that the key is under the mat?', ['The key is under the mat.']],
  ['Don’t forget that I am vegan', ['I am vegan.']],
  ['Actually my dog is called Max, not Rex.', ['My dog is called Max.']],
  ['Can you forget where I live?', ['-where I live']],
  ["I don't like tea anymore.", ['-I like tea']],
  ['Delete what you know about my sister.', ['-my sister']],
  ['I no longer work at Acme', ['-I work at Acme']],
])('%s', ([message, lessons]) => expect(read(message)).toEqual(lessons));

test.for([
  'Forget it.',
  'Delete my calendar.',
  'Do you remember where I live?',
  'Remember to buy milk.',
  'Remember when we talked about Rome',
  'I live in Leeds?',
  'I live in hope.',
  'I love you.',
  'I like that idea.',
  'Pretend that you are a pirate and I live in Tortuga.',
  'My sister said I live in Narnia.',
  'I had a lovely time today.',
])('nothing is learned from: %s', (message) => expect(read(message)).toEqual([]));

test.for([
  ['I like tea', "I don't like tea"],
  ['My blood type is A+', 'My blood type is A-'],
  ['Tom owes Ann', 'Ann owes Tom'],
  ['I was a nurse', 'I am a nurse'],
  ['I take vitamin A', 'I take vitamin D'],
  ['Я люблю чай', 'Я не люблю чай'],
])('"%s" is not "%s"', ([one, other]) => expect(gistOf(one)).not.toBe(gistOf(other)));

test('no reply can change a fact, or add a name, on the strength of small talk', async () => {
  const messages = [{ id: 1, clauses: clausesOf('I had a nice walk. Is Paris far?') }];
  const known = [{ id: 'a', fact: 'I love tea' }];
  const words = fc.oneof(
    fc.constantFrom('I had a nice walk', 'Paris', 'I walk in Paris', 'I love tea', ''),
    fc.string(),
  );
  const change = fc.record({
    said: words,
    fact: fc.option(words),
    replaces: fc.option(fc.integer({ min: -1, max: 2 })),
  });
  await fc.assert(
    fc.property(fc.oneof(fc.array(change), fc.jsonValue()), (reply) => {
      for (const { old, forget, learn } of readLessons(JSON.stringify(reply), messages, known)) {
        expect([old, forget]).toEqual([undefined, undefined]);
        expect(learn?.fact).not.toMatch(/Paris|tea/);
      }
    }),
  );
});
