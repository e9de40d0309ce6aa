import { expect, test } from 'vitest';
import { followChat } from './recent-exchanges.ts';

const chatOf = (length, replySize = 200) =>
  Array.from({ length }, (_, index) => [
    { type: 'user', text: `#${index + 1}` },
    { type: 'model', response: index + 1 < length ? ['r'.repeat(replySize)] : [] },
  ]).flat();

test('a resumed chat starts with little to read, and keeps that start as it goes on', () => {
  const follow = followChat();
  expect(follow(chatOf(100))).toEqual(chatOf(100).slice(-8));
  for (let length = 100; length <= 111; length++) {
    follow([]);
    // The window of history that it is given moves too.
    expect(follow(chatOf(length).slice(length))).toEqual(chatOf(length).slice(2 * 96));
  }
  expect(follow(chatOf(112))).toEqual(chatOf(112).slice(-8));
});

test('the last exchange is kept whole, however long', () => {
  expect(followChat()(chatOf(9, 2000))).toEqual(chatOf(9, 2000).slice(-4));
});
