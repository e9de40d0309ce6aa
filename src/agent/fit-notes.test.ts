import { expect, test } from 'vitest';
import { estimateTokens, fitContext, halfTheHistory } from './fit-context.ts';

const request = (messages) => ({ system: 'Be brief.', messages, tools: [], maxOutputTokens: 200 });
const notesOf = (size) => ({ role: 'user', text: 'n'.repeat(size), aside: true });
const question = { role: 'user', text: 'And now?' };
const historyOf = (length) =>
  Array.from({ length }, (_, turn) => [
    { role: 'user', text: `Question ${turn}. ${'word '.repeat(20)}` },
    { role: 'assistant', text: 'word '.repeat(20) },
  ]).flat();
const fitted = (...messages) => fitContext(request(messages), 2048).messages;

test('history goes before the notes, and their size does not shift the cuts', () => {
  for (let length = 0; length < 60; length++) {
    const starts = new Set();
    for (let size = 100; size < 5400; size += 250) {
      const messages = fitted(...historyOf(length), notesOf(size), question);
      expect(messages.slice(-2)).toEqual([notesOf(size), question]);
      expect(estimateTokens(messages.map(({ text }) => text).join(''))).toBeLessThanOrEqual(2048 - 200);
      if (messages.length > 2) starts.add(messages[0].text);
    }
    expect(starts.size).toBeLessThanOrEqual(2);
  }
});

test('notes that cannot fit are cut or dropped, and never make a message too long', () => {
  expect(fitted(...historyOf(3), notesOf(20_000), question)).toMatchObject([
    { text: expect.stringMatching(/^n{5000,}\n\[The rest/) },
    question,
  ]);
  const long = { role: 'user', text: 'w'.repeat(5450) };
  expect(fitted(notesOf(2000), long)).toEqual([long]);
});

test('a request that the server finds too long loses its history, and then its notes', () => {
  const tried = [];
  for (let next = request([...historyOf(2), notesOf(600), question]); next; next = halfTheHistory(next)) {
    tried.push(next.messages);
  }
  expect(tried[2]).toEqual([notesOf(600), question]);
  expect(tried.at(-1)).toEqual([question]);
});
